package org.h5collective;

import static org.assertj.core.api.Assertions.assertThat;

import akka.actor.ActorRef;
import akka.actor.Kill;
import akka.actor.typed.javadsl.Adapter;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.h5collective.internal.format.io.LocalDisk;
import org.h5collective.internal.protocol.Topology;
import org.h5collective.model.Access;
import org.h5collective.support.Jobs;
import org.h5collective.support.RandomJob;
import org.h5collective.support.SimulatedCluster;
import org.h5collective.support.Survivors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Seeded runs on a bad network, each with one kind of trouble. Every rank gets an outcome, and nothing leaks. */
class ProtocolTest {
    private enum Trouble {
        NONE,
        THROWS,
        SLOW,
        NEVER_COMES,
        CUT_OFF,
        ACTOR_CRASH,
        DISAGREES,
        CLOSES_EARLY
    }

    @TempDir
    Path folder;

    @Test
    void everyRankGetsAnOutcomeAndTheFileStandsAtACommit() {
        Jobs.seeds(Jobs.cases(120, 10_000), this::run);
    }

    private void run(long seed) throws Exception {
        SplittableRandom random = new SplittableRandom(seed);
        RandomJob job = new RandomJob(seed, 4, 100);
        Trouble trouble = Trouble.values()[(int) (seed % Trouble.values().length)];
        List<Topology.Host> hosts = hosts(job.ranks, random);
        int culprit = random.nextInt(job.ranks);
        int moment = random.nextInt(4);
        Path path = folder.resolve("protocol.h5");
        Files.deleteIfExists(path);
        AtomicInteger acknowledged = new AtomicInteger(-1);
        CountDownLatch othersFailed = new CountDownLatch(job.ranks - 1);
        Config settings = ConfigFactory.parseString(
                        trouble == Trouble.NEVER_COMES ? "h5collective.deadline = 150 ms" : "")
                .withFallback(Jobs.tiny(random));
        List<String> outcomes;
        int victim = random.nextInt(hosts.size());
        try (SimulatedCluster cluster =
                new SimulatedCluster(seed, 0.05, settings, hosts, node -> new LocalDisk(false))) {
            int when = random.nextInt(1, 40);
            String actor =
                    List.of("coordinator", "worker-" + culprit, "aggregator-0").get(random.nextInt(3));
            cluster.onMessage(count -> {
                if (count == when && trouble == Trouble.CUT_OFF) {
                    cluster.cutOff(victim);
                }
                if (count == when && trouble == Trouble.ACTOR_CRASH) {
                    Adapter.toClassic(Jobs.SYSTEM)
                            .actorSelection("/system/h5collective-*/" + actor)
                            .tell(Kill.getInstance(), ActorRef.noSender());
                }
            });
            outcomes = cluster.run(rank -> {
                boolean guilty = rank.number() == culprit;
                try {
                    if (guilty && trouble == Trouble.CLOSES_EARLY) {
                        rank.open(path, Access.CREATE).close();
                    }
                    job.perform(
                            rank,
                            guilty && trouble == Trouble.DISAGREES ? folder.resolve("other.h5") : path,
                            step -> {
                                if (guilty && step == moment) {
                                    misbehave(trouble, othersFailed);
                                }
                            },
                            step -> acknowledged.accumulateAndGet(step, Math::max));
                } finally {
                    othersFailed.countDown();
                }
            });
            cluster.onMessage(count -> {});
        }
        check(trouble, job, culprit, outcomes, hosts.get(victim).ranks() == 0 ? victim : -1);
        if (Files.exists(path)) {
            Survivors.requireCommit(job, path, acknowledged.get());
        } else if (!Files.deleteIfExists(folder.resolve("other.h5"))) {
            assertThat(acknowledged.get()).isNegative();
        }
        assertThat(folder.toFile().list()).isSubsetOf("protocol.h5");
        assertThat(Arrays.stream(new File("/proc/self/fd").listFiles())
                        .map(ProtocolTest::target)
                        .filter(target -> target.startsWith(folder.toString())))
                .isEmpty();
    }

    private static void check(Trouble trouble, RandomJob job, int culprit, List<String> outcomes, int idleVictim) {
        switch (trouble) {
            case NONE, SLOW -> assertThat(outcomes).containsOnlyNulls();
            case THROWS ->
                assertThat(outcomes)
                        .containsOnly("rank " + culprit + " threw java.lang.IllegalStateException: on purpose");
            case CLOSES_EARLY ->
                assertThat(outcomes)
                        .containsOnly(outcomes.get(0))
                        .first()
                        .asString()
                        .contains("rank " + culprit, "finish()");
            case NEVER_COMES, DISAGREES -> {
                assertThat(outcomes).containsOnly(outcomes.get(0));
                if (job.ranks > 1) {
                    assertThat(outcomes.get(0)).containsAnyOf("gave up after waiting", "same files in the same order");
                }
            }
            default ->
                assertThat(IntStream.range(0, outcomes.size())
                                .filter(node -> node != idleVictim)
                                .mapToObj(outcomes::get))
                        .allMatch(outcome -> outcome == null || outcome.contains("node "));
        }
    }

    private static void misbehave(Trouble trouble, CountDownLatch othersFailed) {
        if (trouble == Trouble.THROWS) {
            throw new IllegalStateException("on purpose");
        }
        try {
            // The wait is the trouble itself here; nothing depends on its length.
            boolean unused = othersFailed.await(
                    trouble == Trouble.NEVER_COMES ? 60_000 : trouble == Trouble.SLOW ? 10 : 0, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static List<Topology.Host> hosts(int ranks, SplittableRandom random) {
        int[] counts = new int[random.nextInt(2, 4)];
        random.ints(ranks, 0, counts.length).forEach(node -> counts[node]++);
        return IntStream.range(0, counts.length)
                .mapToObj(node -> Topology.Host.of(node, "host", counts[node], random.nextInt(3)))
                .toList();
    }

    private static String target(File descriptor) {
        try {
            return Files.readSymbolicLink(descriptor.toPath()).toString();
        } catch (IOException closedMeanwhile) {
            return "";
        }
    }
}
