package org.h5collective.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.h5collective.Job;
import org.h5collective.data.DatasetSpec;
import org.h5collective.model.Filter;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Selection;
import org.h5collective.rank.Collective;
import org.h5collective.rank.RankCode;

/** A node in a JVM of its own. It runs one of the scripts here, and dies with the test. */
public final class OtherJvm implements AutoCloseable {
    public final Process process;
    private final BufferedReader lines;

    public OtherJvm(String settings, String script, Path path) throws IOException {
        this.process = java(OtherJvm.class, settings, script, path.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        this.lines = process.inputReader(UTF_8);
    }

    public static ProcessBuilder java(Class<?> main, String... arguments) {
        return new ProcessBuilder(Stream.concat(
                        Stream.of(
                                Path.of(System.getProperty("java.home"), "bin", "java")
                                        .toString(),
                                "-Xmx512m",
                                "-XX:TieredStopAtLevel=1",
                                "-XX:+UseSerialGC",
                                "--enable-native-access=ALL-UNNAMED",
                                "-cp",
                                System.getProperty("java.class.path"),
                                main.getName()),
                        Arrays.stream(arguments))
                .toList());
    }

    public static int freePort() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        }
    }

    /** The settings of one node. */
    public static String node(int node, int nodes, int ranks, int seedPort, Path folder) {
        return "cluster { node = %d, nodes = %d, ranks = %d, port = %d, seeds = [\"127.0.0.1:%d\"], folder = \"%s\" }\n"
                .formatted(node, nodes, ranks, node == 0 ? seedPort : 0, seedPort, folder);
    }

    public static void main(String[] arguments) {
        var unused = ProcessHandle.current()
                .parent()
                .orElseThrow()
                .onExit()
                .thenRun(() -> Runtime.getRuntime().halt(1));
        try (Job job = Job.join(ConfigFactory.parseString("h5collective {" + arguments[0] + "}"))) {
            if (arguments[1].equals("serve")) {
                job.serve();
            } else {
                job.run(script(arguments[1], Path.of(arguments[2]), System.out::println));
            }
        } catch (H5Exception e) {
            System.out.println(e.getMessage());
            System.exit(1);
        }
    }

    public static RankCode script(String name, Path path, Consumer<String> report) {
        return switch (name) {
            case "uneven" ->
                rank -> rank.create(
                        path,
                        file -> file.collective()
                                .declare(
                                        "/d",
                                        DatasetSpec.of(0)
                                                .withChunks(50_000)
                                                .withFilters(Filter.SHUFFLE, Filter.gzip(1)))
                                .join("/d", Jobs.ramp(rank.number() % 2 * 333_333, rank.number() / 2 * 333_333L))
                                .run());
            case "many" ->
                rank -> rank.create(path, file -> {
                    Collective step = file.collective().declare("/d", DatasetSpec.of(1_000_000));
                    for (int i = 0; rank.number() == 1 && i < 1_000_000; i++) {
                        step.write("/d", Selection.range(i, 1), new double[] {i});
                    }
                    IntStream.range(0, 10_000).forEach(i -> step.join("/many/" + i, new int[] {i}));
                    step.run();
                });
            default ->
                rank -> rank.update(path, file -> {
                    for (long step = file.describe("/").attribute("steps").asLong(); ; step++) {
                        file.collective()
                                .append("/log", Jobs.ramp(ROWS, (step * rank.count() + rank.number()) * ROWS))
                                .attribute("/", "steps", step + 1)
                                .run();
                        file.commit();
                        report.accept(Long.toString(step + 1));
                    }
                });
        };
    }

    /** What each rank of the endless script appends in a step. */
    public static final int ROWS = 30_001;

    public String line() throws IOException {
        return lines.readLine();
    }

    public void signal(String name) throws Exception {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    /** Kills the JVM, but leaves what it has said to be read. */
    @Override
    public void close() {
        process.toHandle().destroyForcibly();
        process.onExit().join();
    }
}
