package org.h5collective;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.h5collective.data.Data;
import org.h5collective.internal.format.io.LocalDisk;
import org.h5collective.internal.protocol.Topology;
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
            List<Step> steps = IntStream.range(0, 120)
                    .mapToObj(number -> step(number, model, random))
                    .toList();
            Path path = folder.resolve("queue.h5");
            List<Topology.Host> hosts = seed % 2 == 0
                    ? List.of(Topology.Host.of(0, "a", RANKS, 3))
                    : List.of(Topology.Host.of(0, "a", 1, random.nextInt(3)), Topology.Host.of(1, "b", RANKS - 1, 2));
            try (SimulatedCluster cluster =
                    new SimulatedCluster(seed, 0.02, Jobs.tiny(random), hosts, node -> new LocalDisk(false))) {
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

    private static Step step(int number, Map<String, double[]> model, SplittableRandom random) {
        Kind kind = random.nextInt(5) < 3 ? Kind.JOIN : Kind.values()[random.nextInt(Kind.values().length)];
        String recent = "/d" + Math.max(0, number - random.nextInt(1, 8));
        double[] old = model.get(recent);
        boolean onOld = kind == Kind.OVERWRITE || kind == Kind.READ || kind == Kind.DELETE;
        if (onOld && old == null) {
            return step(number, model, random);
        }
        int start = onOld ? random.nextInt(old.length) : 0;
        int length = 1 + random.nextInt(onOld ? old.length - start : 200);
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
