package org.h5collective.internal.cli;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.h5collective.Job;
import org.h5collective.internal.format.io.LocalDisk;
import org.h5collective.model.Access;
import org.h5collective.model.H5Exception;
import org.h5collective.rank.SharedFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options of all commands that start a job. */
final class JobOptions {
    private static final int MAX_LOCAL_NODES = 64;

    /** What a command does with its job. */
    interface Work {
        void run(Job job) throws IOException;
    }

    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    @Option(names = "--nodes", paramLabel = "N", description = "Start N JVMs on this host, as a cluster (default: 1).")
    private int nodes = 1;

    @Mixin
    private EngineOptions engine = new EngineOptions();

    /** Runs the work in this JVM, on local nodes, or as the node that the {@code node} command describes. */
    void run(int ranks, Path output, Work work) throws IOException {
        CommandSpec parent = requireNonNull(command).parent();
        NodeCommand node = parent != null && parent.userObject() instanceof NodeCommand given ? given : null;
        if (atLeast(1, nodes, "--nodes") > MAX_LOCAL_NODES) {
            throw usage("--nodes starts at most " + MAX_LOCAL_NODES + " JVMs on one host, not " + nodes);
        }
        if (node != null && nodes > 1) {
            throw usage("under `node`, --nodes goes before the command");
        }
        Config settings = node == null
                ? engine.settings(ConfigFactory.empty())
                : engine.given().withFallback(node.settings());
        Path folder = Objects.requireNonNullElse(LocalDisk.resolve(output).getParent(), output);
        Config shared = ConfigFactory.parseMap(
                        Map.of("job-ranks", ranks, "ranks", "share", "folder", folder.toString()))
                .atPath("h5collective.cluster");
        if (node == null && nodes > 1 && !LocalNodes.isChild()) {
            try (LocalNodes others = new LocalNodes(
                    nodes,
                    requireNonNull(command)
                            .root()
                            .commandLine()
                            .getParseResult()
                            .originalArgs())) {
                run(others.join(shared.withFallback(settings)), work);
            }
        } else if (LocalNodes.isChild()) {
            run(Job.join(LocalNodes.adopt().withFallback(shared).withFallback(settings)), work);
        } else {
            run(node != null ? Job.join(settings.withFallback(shared)) : Job.local(ranks, settings), work);
        }
    }

    /** Runs the ranks' code on the output. If that must not exist and does, the remedy is named in the command's terms. */
    static void open(Job job, Path output, Access access, String remedy, BiConsumer<Integer, SharedFile> code) {
        try {
            job.run(rank -> rank.open(output, access, file -> code.accept(rank.number(), file)));
        } catch (H5Exception e) {
            throw new H5Exception(H5Exception.describe(e).replace(LocalDisk.EXISTS, "the file exists; " + remedy), e);
        }
    }

    /** Prints the line that ends a command, on node 0. */
    void summarize(Job job, Path output, long startNanos) throws IOException {
        if (job.node() == 0) {
            err().println(Sizes.summary(output, job.written().bytes(), System.nanoTime() - startNanos));
        }
    }

    int atLeast(int lowest, int value, String option) {
        if (value < lowest) {
            throw usage(option + " must be at least " + lowest + ", not " + value);
        }
        return value;
    }

    ParameterException usage(String mistake) {
        return new ParameterException(requireNonNull(command).commandLine(), mistake);
    }

    PrintWriter out() {
        return requireNonNull(command).commandLine().getOut();
    }

    PrintWriter err() {
        return requireNonNull(command).commandLine().getErr();
    }

    private void run(Job started, Work work) throws IOException {
        try (Job job = started) {
            job.management().ifPresent(address -> err().println("h5collective: the job's page is at " + address));
            work.run(job);
        }
    }
}
