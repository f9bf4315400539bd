package org.h5collective.internal.cli;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigRenderOptions;
import com.typesafe.config.ConfigValueFactory;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.h5collective.Job;
import org.h5collective.internal.node.Threads;
import org.h5collective.model.H5Exception;
import org.slf4j.LoggerFactory;

/** The other JVMs of {@code --nodes}. Each watches a pipe from this one, and halts when it closes, however that comes about. */
final class LocalNodes implements AutoCloseable {
    /** Holds a child's settings. The job's name keeps other users out, so it stays off the command line. */
    private static final String VARIABLE = "H5COLLECTIVE_NODE";

    private static final long EXIT_SECONDS = 10;

    private final List<Process> children = new ArrayList<>();
    private final Config own;

    /** Starts the same command as nodes 1 and up. */
    LocalNodes(int nodes, List<String> arguments) throws IOException {
        int port;
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = probe.getLocalPort();
        }
        Config shared = ConfigFactory.parseMap(Map.of(
                        "nodes",
                        nodes,
                        "host",
                        "127.0.0.1",
                        "job",
                        UUID.randomUUID().toString(),
                        "seeds",
                        List.of("127.0.0.1:" + port),
                        "data-port",
                        0,
                        "bootstrap",
                        false))
                .atPath("h5collective.cluster");
        this.own = node(0, port).withFallback(shared);
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> !option.startsWith("-XX:ArchiveClassesAtExit"))
                .forEach(command::add);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
        command.addAll(arguments);
        for (int node = 1; node < nodes; node++) {
            ProcessBuilder builder = new ProcessBuilder(command)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.INHERIT);
            builder.environment()
                    .put(
                            VARIABLE,
                            node(node, 0)
                                    .withFallback(shared)
                                    .withValue("h5collective.management.port", ConfigValueFactory.fromAnyRef("off"))
                                    .root()
                                    .render(ConfigRenderOptions.concise()));
            children.add(builder.start());
        }
    }

    /** Whether this JVM is a child. Its parent reports the job's failures. */
    static boolean isChild() {
        return System.getenv(VARIABLE) != null;
    }

    /** The settings of a child, which from now on dies with its parent. */
    static Config adopt() {
        Threads.named("parent")
                .newThread(() -> {
                    try {
                        System.in.transferTo(OutputStream.nullOutputStream());
                    } catch (IOException e) {
                        LoggerFactory.getLogger(LocalNodes.class).debug("the pipe from the parent broke", e);
                    }
                    Runtime.getRuntime().halt(1);
                })
                .start();
        return ConfigFactory.parseString(System.getenv(VARIABLE));
    }

    /** Joins as node 0, and gives up as soon as a child has exited instead of joining. */
    Job join(Config settings) {
        CompletableFuture<Object> exited =
                CompletableFuture.anyOf(children.stream().map(Process::onExit).toArray(CompletableFuture<?>[]::new));
        Thread waiting = Thread.currentThread();
        CompletableFuture<?> alarm = exited.thenAccept(child -> {
            if (((Process) child).exitValue() != 0) {
                waiting.interrupt();
            }
        });
        try {
            return Job.join(own.withFallback(settings));
        } catch (H5Exception e) {
            throw Thread.interrupted() && exited.getNow(null) instanceof Process child
                    ? new H5Exception(
                            "node " + (children.indexOf(child) + 1) + " exited with code " + child.exitValue()
                                    + " before it had joined",
                            e)
                    : e;
        } finally {
            alarm.cancel(false);
        }
    }

    /** The job has ended, so the children have nothing left to do. */
    @Override
    public void close() {
        children.forEach(Process::destroyForcibly);
        children.forEach(child -> child.onExit()
                .completeOnTimeout(child, EXIT_SECONDS, TimeUnit.SECONDS)
                .join());
    }

    private static Config node(int node, int port) {
        return ConfigFactory.parseMap(Map.of("node", node, "port", port)).atPath("h5collective.cluster");
    }
}
