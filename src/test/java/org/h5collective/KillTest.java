package org.h5collective;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import org.h5collective.data.DatasetSpec;
import org.h5collective.model.Datatype;
import org.h5collective.model.Filter;
import org.h5collective.support.Jobs;
import org.h5collective.support.Libhdf5;
import org.h5collective.support.OtherJvm;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Real processes, killed and stopped while they commit. Node 0 coordinates, node 1 has a rank, and node 2 does only I/O. */
class KillTest {
    @TempDir
    Path folder;

    static void begin(Path path) {
        Jobs.run(
                1,
                rank -> rank.replace(
                        path,
                        file -> file.collective()
                                .attribute("/", "steps", 0)
                                .declare(
                                        "/log",
                                        DatasetSpec.of(Datatype.FLOAT64, 0)
                                                .appendable()
                                                .withChunks(4096)
                                                .withFilters(Filter.SHUFFLE, Filter.gzip(1)))
                                .run()));
    }

    static long requireWhole(Path path, long acknowledged, int ranks) {
        try (Libhdf5 file = Libhdf5.read(path)) {
            long steps = (long) file.number("/", "steps");
            assertThat(steps).isBetween(acknowledged, acknowledged + 1);
            assertThat(Arrays.mismatch(file.values("/log"), Jobs.ramp((int) steps * ranks * OtherJvm.ROWS, 0)))
                    .isEqualTo(-1);
            return steps;
        }
    }

    private List<OtherJvm> start(Path path) throws IOException {
        int port = OtherJvm.freePort();
        return List.of(
                new OtherJvm(OtherJvm.node(0, 3, 1, port, folder), "endless", path),
                new OtherJvm(OtherJvm.node(1, 3, 1, port, folder), "endless", path),
                new OtherJvm(OtherJvm.node(2, 3, 0, port, folder), "serve", path));
    }

    /** Kills the nodes, and returns the last commit that any rank was told of. */
    private static long end(List<OtherJvm> nodes, long known) throws IOException {
        nodes.forEach(OtherJvm::close);
        long last = known;
        for (OtherJvm node : nodes) {
            for (String line = node.line(); line != null; line = node.line()) {
                last = line.matches("\\d+") ? Math.max(last, Long.parseLong(line)) : last;
            }
        }
        return last;
    }

    @Test
    void aKillAtAnyMomentLosesNothingCommittedAndTheJobGoesOnFromThere() {
        Path path = folder.resolve("killed.h5");
        Jobs.seeds(Jobs.cases(2, 200), seed -> {
            if (seed % 10 == 0 || !Files.exists(path)) {
                begin(path);
            }
            SplittableRandom random = new SplittableRandom(seed);
            List<OtherJvm> nodes = start(path);
            long acknowledged = 0;
            try {
                for (int commits = random.nextInt(1, 5); commits > 0; commits--) {
                    acknowledged = Long.parseLong(nodes.get(0).line());
                }
                // These waits only choose the moment of the kill, and let the survivors run on without the victim.
                LockSupport.parkNanos(random.nextLong(60_000_000));
                nodes.get((int) (seed % 3)).close();
                LockSupport.parkNanos(random.nextLong(100_000_000));
            } finally {
                acknowledged = end(nodes, acknowledged);
            }
            requireWhole(path, acknowledged, 2);
        });
    }

    @Test
    @Timeout(180)
    void aStoppedNodeThatWakesCannotDamageTheRestartedFile() throws Exception {
        Path path = folder.resolve("stopped.h5");
        begin(path);
        List<OtherJvm> nodes = start(path);
        try (OtherJvm coordinator = nodes.get(0);
                OtherJvm worker = nodes.get(1);
                OtherJvm sleeper = nodes.get(2)) {
            long first = Long.parseLong(coordinator.line());
            sleeper.signal("STOP");
            long steps = requireWhole(path, end(nodes.subList(0, 2), first), 2);
            Object before = Files.getAttribute(path, "unix:ino");
            Jobs.run(
                    1,
                    rank -> rank.update(
                            path,
                            file -> file.collective()
                                    .append("/log", Jobs.ramp(2 * OtherJvm.ROWS, 2L * steps * OtherJvm.ROWS))
                                    .attribute("/", "steps", steps + 1)
                                    .run()));
            assertThat(Files.getAttribute(path, "unix:ino"))
                    .as("the update goes on in a copy")
                    .isNotEqualTo(before);
            sleeper.signal("CONT");
            assertThat(sleeper.line()).contains("node 0 (rank 0) has died");
            requireWhole(path, steps + 1, 2);
        }
    }
}
