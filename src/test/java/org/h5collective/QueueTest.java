package org.h5collective;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.h5collective.data.Data;
import org.h5collective.internal.format.io.LocalDisk;
import org.h5collective.internal.memory.Direction;
import org.h5collective.internal.memory.Elements;
import org.h5collective.internal.memory.Flat;
import org.h5collective.internal.protocol.Topology;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Selection;
import org.h5collective.rank.Collective;
import org.h5collective.rank.Outcome;
import org.h5collective.rank.SharedFile;
import org.h5collective.support.Jobs;
import org.h5collective.support.Libhdf5;
import org.h5collective.support.SimulatedCluster;
import org.h5collective.support.SimulatedDisk;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Collectives that are queued without waiting move together and side by side, but act as if one followed another. */
class QueueTest {
    private static final int RANKS = 3;

    private enum Kind {
        JOIN,
        OVERWRITE,
        APPEND,
        READ,
        DELETE,
        MISTAKE,
        COMMIT
    }

    /** One collective: a slice of the values for each rank, from a place in the dataset on. */
    private record Step(Kind kind, String path, int start, double[] values, int[] cuts) {
        Data mine(double[] all, int rank) {
            return Data.of(all).slice(cuts[rank], cuts[rank + 1] - cuts[rank]);
        }

        Selection place(int rank) {
            return Selection.range(start + cuts[rank], cuts[rank + 1] - cuts[rank]);
        }
    }

    @TempDir
    Path folder;

    @Test
    void queuedCollectivesActInOrder() {
        Jobs.seeds(Jobs.cases(24, 2000), seed -> {
            SplittableRandom random = new SplittableRandom(seed);
            Map<String, double[]> model = new TreeMap<>();
            // Only large steps are spread over the nodes.
            boolean large = seed % 4 == 3;
            List<Step> steps = IntStream.range(0, large ? 40 : 120)
                    .mapToObj(number -> step(number, large ? 60_000 : 200, model, random))
                    .toList();
            Path path = folder.resolve("queue.h5");
            List<Topology.Host> hosts = seed % 2 == 0
                    ? List.of(Topology.Host.of(0, "a", RANKS, 3))
                    : List.of(Topology.Host.of(0, "a", 1, random.nextInt(3)), Topology.Host.of(1, "b", RANKS - 1, 2));
            try (SimulatedCluster cluster = new SimulatedCluster(
                    seed,
                    0.02,
                    large ? Jobs.settings("window = 128 KiB, stripe = 4 KiB") : Jobs.tiny(random),
                    hosts,
                    node -> new LocalDisk(false))) {
                assertThat(cluster.run(rank -> rank.replace(path, file -> perform(steps, file, rank.number()))))
                        .containsOnlyNulls();
            }
            try (Libhdf5 file = Libhdf5.read(path)) {
                assertThat(file.links("/")).isEqualTo(model.size());
                model.forEach(
                        (name, values) -> assertThat(file.values(name)).as(name).isEqualTo(values));
            }
        });
    }

    @Test
    void smallMovementsSideBySideReachAllAggregators() {
        Set<String> writers = ConcurrentHashMap.newKeySet();
        CountDownLatch queued = new CountDownLatch(1);
        Elements zeros = new Elements() {
            @Override
            public Datatype type() {
                return Datatype.INT8;
            }

            @Override
            public long count() {
                return 8192;
            }

            @Override
            public void move(Direction direction, long index, long length, Flat buffer, long at) {
                assertThatCode(queued::await).doesNotThrowAnyException();
                writers.add(Thread.currentThread().getName());
                buffer.memory().clear(at, length);
            }
        };
        Jobs.run(
                1,
                Jobs.settings("window = 2048, stripe = 8, aggregators = 8"),
                null,
                rank -> rank.create(folder.resolve("spread.h5"), file -> {
                    for (int step = 0; step < 2; step++) {
                        file.collective()
                                .join("/d" + step, Data.streamed(zeros, Dims.of(zeros.count())))
                                .runAsync();
                    }
                    queued.countDown();
                }));
        assertThat(writers).hasSize(8);
    }

    @Test
    void aDiskThatFailsEndsEveryQueuedCollective() {
        Jobs.seeds(Jobs.cases(30, 1000), seed -> {
            SplittableRandom random = new SplittableRandom(seed);
            SimulatedDisk disk = new SimulatedDisk(seed);
            disk.failAt(random.nextInt(2, 30), true);
            Queue<CompletableFuture<Outcome>> stages = new ConcurrentLinkedQueue<>();
            assertThatThrownBy(() -> Jobs.run(
                            RANKS,
                            Jobs.settings("window = 1024, stripe = 8"),
                            disk,
                            rank -> rank.create(Path.of("queue.h5"), file -> {
                                for (int step = 0; step < 100; step++) {
                                    stages.add(file.collective()
                                            .join("/d" + step, Jobs.ramp(100, 0))
                                            .runAsync()
                                            .toCompletableFuture());
                                }
                            })))
                    .isInstanceOf(H5Exception.class);
            stages.forEach(stage ->
                    assertThat(stage.handle((outcome, failure) -> true)).succeedsWithin(Duration.ofMinutes(1)));
            assertThat(disk.openHandles()).isZero();
        });
    }

    private static Step step(int number, int longest, Map<String, double[]> model, SplittableRandom random) {
        Kind kind = random.nextInt(5) < 3 ? Kind.JOIN : Kind.values()[random.nextInt(Kind.values().length)];
        String recent = "/d" + Math.max(0, number - random.nextInt(1, 8));
        double[] old = model.get(recent);
        boolean onOld = kind == Kind.OVERWRITE || kind == Kind.READ || kind == Kind.DELETE;
        if (onOld && old == null) {
            return step(number, longest, model, random);
        }
        int start = onOld ? random.nextInt(old.length) : 0;
        int length = 1 + random.nextInt(onOld ? old.length - start : longest);
        double[] values = kind == Kind.READ
                ? Arrays.copyOfRange(old, start, start + length)
                : random.doubles(length).toArray();
        String path = onOld ? recent : kind == Kind.APPEND ? "/rows" : "/d" + number;
        switch (kind) {
            case JOIN, APPEND ->
                model.merge(
                        path,
                        values.clone(),
                        (first, more) -> DoubleStream.concat(Arrays.stream(first), Arrays.stream(more))
                                .toArray());
            case OVERWRITE -> System.arraycopy(values, 0, old, start, length);
            case DELETE -> model.remove(path);
            default -> {}
        }
        int[] cuts = IntStream.concat(IntStream.of(0, length), random.ints(RANKS - 1, 0, length + 1))
                .sorted()
                .toArray();
        return new Step(kind, path, start, values, cuts);
    }

    private static void perform(List<Step> steps, SharedFile file, int rank) {
        List<CompletableFuture<?>> checks = new ArrayList<>();
        for (Step step : steps) {
            double[] found = step.values.clone();
            Collective collective = file.collective();
            switch (step.kind) {
                case JOIN -> collective.join(step.path, step.mine(step.values, rank));
                case APPEND -> collective.append(step.path, step.mine(step.values, rank));
                case OVERWRITE, MISTAKE -> collective.write(step.path, step.place(rank), step.mine(step.values, rank));
                case READ -> {
                    Arrays.fill(found, step.cuts[rank], step.cuts[rank + 1], -1);
                    collective.read(step.path, step.place(rank), step.mine(found, rank));
                }
                case DELETE -> collective.delete(step.path);
                case COMMIT -> file.commit();
            }
            checks.add(collective
                    .runAsync()
                    .handle((outcome, failure) -> {
                        assertThat(failure != null)
                                .as("%s fails: %s", step.kind, failure)
                                .isEqualTo(step.kind == Kind.MISTAKE);
                        return assertThat(found).isEqualTo(step.values);
                    })
                    .toCompletableFuture());
        }
        checks.forEach(CompletableFuture::join);
    }
}
