package org.h5collective;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.typesafe.config.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.h5collective.model.H5Exception;
import org.h5collective.support.Jobs;
import org.h5collective.support.Libhdf5;
import org.h5collective.support.Model;
import org.h5collective.support.RandomJob;
import org.h5collective.support.SimulatedDisk;
import org.h5collective.support.Survivors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Power cuts and failing disks. The file always opens at the last acknowledged commit or the one in flight, whole. */
class CrashTest {
    @TempDir
    Path folder;

    @Test
    void aPowerCutAfterAnyWriteLeavesACommit() {
        AtomicInteger crashes = new AtomicInteger();
        Jobs.seeds(Jobs.cases(4, 142), seed -> {
            SplittableRandom random = new SplittableRandom(seed);
            RandomJob job = new RandomJob(seed, 10, 60);
            SimulatedDisk disk = new SimulatedDisk(seed);
            Jobs.run(
                    job.ranks,
                    Jobs.tiny(random),
                    disk,
                    rank -> job.perform(rank, Path.of("simulated.h5"), disk::acknowledge));
            for (int events = 1; events <= disk.journal.size(); events++) {
                if (disk.journal.get(events - 1).kind() != SimulatedDisk.Kind.ACKNOWLEDGE
                        || events == disk.journal.size()) {
                    requireCommit(job, disk, events, random);
                    crashes.incrementAndGet();
                }
            }
        });
        System.out.println("simulated crashes: " + crashes);
    }

    @Test
    void aFailingOrFullDiskFailsAllRanksAndLeavesACommit() {
        Jobs.seeds(Jobs.cases(60, 2000), seed -> {
            SplittableRandom random = new SplittableRandom(seed);
            RandomJob job = new RandomJob(seed / 10, 8, 60);
            Config settings = Jobs.tiny(random);
            SimulatedDisk trial = new SimulatedDisk(seed);
            Jobs.run(job.ranks, settings, trial, rank -> job.perform(rank, Path.of("simulated.h5"), step -> {}));
            SimulatedDisk disk = new SimulatedDisk(seed);
            int failing = random.nextInt(trial.operations());
            disk.failAt(failing, random.nextBoolean());
            Throwable failure = catchThrowable(() -> Jobs.run(
                    job.ranks, settings, disk, rank -> job.perform(rank, Path.of("simulated.h5"), disk::acknowledge)));
            if (disk.operations() > failing) {
                assertThat(failure)
                        .isInstanceOf(H5Exception.class)
                        .hasMessageMatching(".*(No space left|Input/output error).*");
            } else {
                assertThat(failure).isNull();
            }
            assertThat(disk.openHandles()).isZero();
            requireCommit(job, disk, disk.journal.size(), random);
        });
    }

    private void requireCommit(RandomJob job, SimulatedDisk disk, int events, SplittableRandom random)
            throws IOException {
        byte[] image = disk.afterCrash(events, random);
        int acknowledged = disk.acknowledged(events);
        if (image == null) {
            assertThat(acknowledged).isNegative();
            return;
        }
        Path path = Files.write(folder.resolve("crashed.h5"), image);
        Model state = Survivors.requireCommit(job, path, acknowledged);
        List<Model> later = job.states.subList(Math.max(0, acknowledged), job.nextCommit(acknowledged) + 1);
        if (random.nextBoolean()) {
            state = state.rework(path, random, false);
        }
        Jobs.run(2, rank -> rank.update(path, file -> file.append("/later", Jobs.ramp(100, 100L * rank.number()))));
        state.check(path, later);
        assertThat(Libhdf5.values(path, "/later")).isEqualTo(Jobs.ramp(200, 0));
        state.rework(path, random, true).check(path, List.of());
    }
}
