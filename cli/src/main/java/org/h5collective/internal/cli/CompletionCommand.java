package org.h5collective.internal.cli;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "completion", description = "Prints completion for bash and zsh: source <(h5collective completion)")
final class CompletionCommand implements Runnable {
    @Spec
    private @Nullable CommandSpec command;

    @Override
    public void run() {
        CommandLine root = requireNonNull(command).root().commandLine();
        root.getOut().println(picocli.AutoComplete.bash(root.getCommandName(), root));
    }
}
