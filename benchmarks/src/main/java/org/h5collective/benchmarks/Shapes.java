package org.h5collective.benchmarks;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.ConfigFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.h5collective.Job;
import org.h5collective.data.Data;
import org.h5collective.data.DatasetSpec;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.Filter;
import org.h5collective.model.Selection;
import org.h5collective.rank.Collective;
import org.h5collective.rank.FileCode;

/**
 * Times shapes that no workload has, through the public API, on two ranks: {@code Shapes FILE [NAME...]}. With
 * {@code h5collective.cluster} set, each JVM is one of two nodes.
 */
public final class Shapes {
    private static final int RUNS = 4;
    private static final int HALF = 1 << 24;
    private static final Filter[] GZIP = {Filter.SHUFFLE, Filter.gzip(4)};

    /** A compound element. */
    public record Particle(long id, float x, float y, float z) {}

    /** Makes a rank's data, off the clock, and returns what it does on the clock. */
    private interface Shape {
        FileCode make(int rank);
    }

    private Shapes() {}

    public static void main(String[] arguments) {
        Path path = Path.of(arguments[0]);
        List<String> wanted = List.of(arguments).subList(1, arguments.length);
        try (Job job = twoRanks()) {
            for (Map.Entry<String, Shape> shape : shapes().entrySet()) {
                if (wanted.isEmpty() || wanted.contains(shape.getKey())) {
                    time(job, path, shape.getKey(), shape.getValue());
                }
            }
        }
    }

    static Job twoRanks() {
        return ConfigFactory.load().getInt("h5collective.cluster.nodes") > 1
                ? Job.join(ConfigFactory.empty())
                : Job.local(2);
    }

    private static void time(Job job, Path path, String name, Shape shape) {
        Map<Integer, FileCode> codes = new ConcurrentHashMap<>();
        job.run(rank -> codes.put(rank.number(), shape.make(rank.number())));
        double[] seconds = new double[RUNS];
        long before = job.written().bytes();
        for (int run = 0; run < RUNS; run++) {
            long start = System.nanoTime();
            job.run(rank -> rank.create(path, requireNonNull(codes.get(rank.number()))));
            seconds[run] = (System.nanoTime() - start) / 1e9;
            job.run(rank -> {
                if (rank.number() == 0) {
                    Files.delete(path);
                }
            });
        }
        Arrays.sort(seconds, 1, RUNS);
        double mebibytes = (job.written().bytes() - before) / 0x1p20 / RUNS;
        System.out.printf(Locale.ROOT, "%s %.0f %.3f%n", name, mebibytes, seconds[RUNS / 2]);
    }

    private static Map<String, Shape> shapes() {
        Map<String, Shape> shapes = new LinkedHashMap<>();
        DatasetSpec line = DatasetSpec.of(Datatype.FLOAT64, 2L * HALF);
        shapes.put(
                "odd-sizes",
                rank -> columns(rank, DatasetSpec.of(331, 317, 2 * 157), count -> Data.of(new double[count])));
        shapes.put(
                "bytes-interleaved",
                rank -> write(
                        DatasetSpec.of(8L * HALF),
                        Selection.hyperslab(new long[] {rank}, new long[] {4L * HALF}, new long[] {2}, new long[] {1}),
                        Data.of(new byte[4 * HALF])));
        shapes.put(
                "records",
                rank -> write(
                        DatasetSpec.of(0),
                        Selection.join(),
                        Data.of(IntStream.range(0, HALF / 8)
                                .mapToObj(i -> new Particle(i, i, i, i))
                                .toArray(Particle[]::new))));
        shapes.put(
                "5-d",
                rank -> columns(
                        rank,
                        DatasetSpec.of(32, 32, 32, 32, 32).withChunks(8, 8, 8, 8, 8),
                        count -> Data.of(new double[count])));
        shapes.put(
                "tiny-chunks",
                rank -> columns(
                        rank, DatasetSpec.of(2048, 2048).withChunks(4, 4), count -> Data.of(new double[count])));
        shapes.put(
                "tiny-gzip-chunks",
                rank -> columns(
                        rank,
                        DatasetSpec.of(2048, 2048).withChunks(8, 8).withFilters(GZIP),
                        count -> Data.of(ramp(count))));
        shapes.put(
                "huge-gzip-chunks", rank -> half(rank, line.withChunks(HALF).withFilters(GZIP), Data.of(ramp(HALF))));
        shapes.put(
                "unfiltered-chunks",
                rank -> columns(
                        rank,
                        DatasetSpec.of(320, 320, 320).withChunks(64, 64, 64),
                        count -> Data.of(new double[count])));
        shapes.put(
                "noise-gzip",
                rank -> half(
                        rank,
                        line.withType(Datatype.INT64).withFilters(GZIP),
                        Data.of(new SplittableRandom(rank).longs(HALF).toArray())));
        shapes.put("zeros-gzip", rank -> half(rank, line.withFilters(GZIP), Data.of(new double[HALF])));
        shapes.put(
                "zstd",
                rank -> half(
                        rank,
                        line.withFilters(Filter.SHUFFLE, Filter.zstd(3), Filter.FLETCHER32),
                        Data.of(ramp(HALF))));
        shapes.put("conversion", rank -> half(rank, line.withType(Datatype.FLOAT32), Data.of(ramp(HALF))));
        shapes.put("byte-swap", rank -> half(rank, line.withType(Datatype.named(">f8")), Data.of(ramp(HALF))));
        shapes.put(
                "fill-value",
                rank -> write(
                        line.withFill(-1),
                        Selection.hyperslab(new long[] {rank}, new long[] {HALF / 4}, new long[] {8}, new long[] {1}),
                        Data.of(new double[HALF / 4])));
        shapes.put(
                "overlapping-ghosts",
                rank -> write(
                        DatasetSpec.of(320, 320, 320),
                        Selection.box(new long[] {0, 0, 158L * rank}, new long[] {320, 320, 162}),
                        Data.of(new double[320 * 320 * 162])));
        shapes.put(
                "interior",
                rank -> columns(
                        rank,
                        DatasetSpec.of(320, 320, 320),
                        count -> Data.of(new double[322 * 322 * 162])
                                .shaped(322, 322, 162)
                                .within(Selection.box(new long[] {1, 1, 1}, new long[] {320, 320, 160}))));
        shapes.put(
                "strings",
                rank -> write(
                        DatasetSpec.of(0),
                        Selection.join(),
                        Data.of(IntStream.range(0, HALF / 16)
                                .mapToObj(i -> "particle " + i)
                                .toArray(String[]::new))));
        shapes.put(
                "then-read-columns",
                rank -> reread(
                        rank,
                        line,
                        Selection.hyperslab(
                                new long[] {8L * rank}, new long[] {HALF / 8}, new long[] {16}, new long[] {8}),
                        HALF));
        shapes.put(
                "then-read-points",
                rank -> reread(
                        rank,
                        line,
                        Selection.points(
                                1,
                                new SplittableRandom(rank)
                                        .longs(HALF / 8, 0, 2L * HALF)
                                        .toArray()),
                        HALF / 8));
        shapes.put("then-read-blocks", rank -> {
            FileCode write = half(rank, line, Data.of(ramp(HALF)));
            double[][] blocks = new double[HALF / 256][256];
            return file -> {
                write.run(file);
                Collective all = file.collective();
                for (int i = 0; i < blocks.length; i++) {
                    all.read("/d", Selection.range((2L * i + rank) * 256, 256), blocks[i]);
                }
                all.run();
            };
        });
        shapes.put("1000-blocking-steps", rank -> {
            double[] values = ramp(1000);
            return file -> {
                for (int step = 0; step < 1000; step++) {
                    Collective all = file.collective();
                    for (int variable = 0; variable < 10; variable++) {
                        all.join("/step" + step + "/v" + variable, values);
                    }
                    all.run();
                }
            };
        });
        shapes.put(
                "1000-commits",
                rank -> repeated(1000, file -> {
                    file.append("/d", ramp(1000));
                    file.commit();
                }));

        shapes.put("100000-datasets", rank -> file -> {
            Collective all = file.collective();
            IntStream.range(0, 100_000).forEach(i -> all.join("/d" + i, new double[] {i}));
            all.run();
        });
        return shapes;
    }

    private static FileCode write(DatasetSpec spec, Selection selection, Data data) {
        return file -> file.collective()
                .declare("/d", spec)
                .write("/d", selection, data)
                .run();
    }

    private static FileCode half(int rank, DatasetSpec spec, Data data) {
        return write(spec, Selection.range((long) rank * HALF, HALF), data);
    }

    /** Cuts the fastest axis in two. */
    private static FileCode columns(int rank, DatasetSpec spec, IntFunction<Data> data) {
        int last = spec.shape().axes() - 1;
        Dims count = spec.shape().with(last, spec.shape().get(last) / 2);
        return write(
                spec,
                Selection.box(
                        Dims.filled(last + 1, 0)
                                .with(last, rank * count.get(last))
                                .values(),
                        count.values()),
                data.apply((int) count.elements()));
    }

    private static FileCode reread(int rank, DatasetSpec spec, Selection selection, int count) {
        FileCode write = half(rank, spec, Data.of(ramp(HALF)));
        double[] values = new double[count];
        return file -> {
            write.run(file);
            file.read("/d", selection, values);
        };
    }

    private static FileCode repeated(int times, FileCode step) {
        return file -> {
            for (int i = 0; i < times; i++) {
                step.run(file);
            }
        };
    }

    private static double[] ramp(int count) {
        return IntStream.range(0, count).asDoubleStream().toArray();
    }
}
