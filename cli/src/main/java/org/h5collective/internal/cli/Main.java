package org.h5collective.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import org.h5collective.internal.merge.Problems;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Names;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The command. Exit codes: 0 done, 1 failed, 2 wrong usage. */
@Command(
        name = "h5collective",
        description = "Parallel HDF5 without MPI.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = CommandLine.ScopeType.INHERIT,
        subcommands = {
            WriteCommand.class,
            MergeCommand.class,
            InspectCommand.class,
            BenchCommand.class,
            NodeCommand.class,
            CompletionCommand.class,
            CommandLine.HelpCommand.class
        })
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.exit(run(arguments, new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8)));
    }

    public static int run(String[] arguments, PrintWriter out, PrintWriter err) {
        CommandLine command =
                new CommandLine(new Main()).setOut(out).setErr(err).setExpandAtFiles(false);
        command.setParameterExceptionHandler((mistake, unused) -> {
            err.println("h5collective: " + Names.printable(explain(mistake, arguments)));
            err.println("See `" + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help`.");
            return CommandLine.ExitCode.USAGE;
        });
        command.setExecutionExceptionHandler((failure, unused, parsed) -> report(failure, err));
        try {
            return command.execute(arguments);
        } catch (OutOfMemoryError e) {
            return report(new H5Exception("out of memory; give Java more with JAVA_OPTS=-Xmx..."), err);
        }
    }

    private static String explain(CommandLine.ParameterException mistake, String[] arguments) {
        CommandLine command = mistake.getCommandLine();
        if (command.getParent() != null || (arguments.length > 0 && arguments[0].startsWith("-"))) {
            return String.valueOf(mistake.getMessage());
        }
        String cause = arguments.length == 0 ? "name a command" : "unknown command \"" + arguments[0] + "\"";
        return cause + "; use one of "
                + String.join(", ", command.getSubcommands().keySet());
    }

    private static int report(Exception failure, PrintWriter err) {
        LoggerFactory.getLogger(Main.class).debug("the command failed", failure);
        List<String> lines =
                failure instanceof Problems problems ? problems.lines() : List.of(H5Exception.describe(failure));
        if (!LocalNodes.isChild()) {
            lines.forEach(line -> err.println("h5collective: " + Names.printable(line)));
        }
        return CommandLine.ExitCode.SOFTWARE;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "h5collective "
                        + Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(unpackaged)")
            };
        }
    }
}
