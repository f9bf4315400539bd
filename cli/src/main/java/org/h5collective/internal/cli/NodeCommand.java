package org.h5collective.internal.cli;

import com.typesafe.config.Config;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.h5collective.Job;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "node",
        subcommands = {WriteCommand.class, MergeCommand.class, BenchCommand.class},
        description = {
            "Runs one node of a cluster. With a command, the node hosts ranks of it; without one, it only does I/O.",
            "Under srun, the node's number, the count and the addresses come from Slurm."
        })
final class NodeCommand implements Callable<Integer> {
    @Option(names = "--node", paramLabel = "K", description = "This node's number; node 0 coordinates.")
    private @Nullable Integer node;

    @Option(names = "--nodes", paramLabel = "N", description = "How many nodes the job has.")
    private @Nullable Integer nodes;

    @Option(names = "--ranks", paramLabel = "N", description = "The ranks on this node (default: an even share).")
    private @Nullable Integer ranks;

    @Option(
            names = "--host",
            paramLabel = "HOST",
            description = "The address at which the others reach this node (default: 127.0.0.1).")
    private @Nullable String host;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "The port for control messages (default: any free one).")
    private @Nullable Integer port;

    @Option(names = "--seed", paramLabel = "HOST:PORT", split = ",", description = "Where to join: usually node 0.")
    private @Nullable List<String> seeds;

    @Option(names = "--job", paramLabel = "NAME", description = "Only nodes with the same name join each other.")
    private @Nullable String job;

    @Option(
            names = "--folder",
            paramLabel = "DIR",
            description = "The node writes only here (default: the output's folder, or the working one).")
    private @Nullable Path folder;

    @Option(names = "--trusted-network", description = "Allow addresses other than loopback without TLS.")
    private @Nullable Boolean trusted;

    @Mixin
    private EngineOptions engine = new EngineOptions();

    Config settings() {
        Map<String, @Nullable Object> values = new HashMap<>();
        values.put("cluster.node", node);
        values.put("cluster.nodes", nodes);
        values.put("cluster.ranks", ranks);
        values.put("cluster.host", host);
        values.put("cluster.port", port);
        values.put("cluster.seeds", seeds);
        values.put("cluster.job", job);
        values.put("cluster.folder", folder);
        values.put("trusted-network", trusted);
        return engine.settings(EngineOptions.section(values));
    }

    @Override
    public Integer call() {
        if (ranks != null && ranks != 0) {
            throw new H5Exception(
                    "a node with ranks needs a command, as in `h5collective node ... write JOB.json -o OUT.h5`");
        }
        try (Job io = Job.join(EngineOptions.section(Map.of("cluster.ranks", 0)).withFallback(settings()))) {
            io.serve();
        }
        return 0;
    }
}
