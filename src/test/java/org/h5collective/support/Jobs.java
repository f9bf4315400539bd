package org.h5collective.support;

import akka.actor.typed.ActorSystem;
import akka.actor.typed.javadsl.Behaviors;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.h5collective.internal.cli.Main;
import org.h5collective.internal.format.io.Disk;
import org.h5collective.internal.launch.Launch;
import org.h5collective.internal.node.Engine;
import org.h5collective.rank.RankCode;
import org.slf4j.LoggerFactory;

/** Jobs for tests, in one shared actor system, so that each starts in a millisecond. */
public final class Jobs {
    static {
        LoggerFactory.getILoggerFactory();
    }

    public static final ActorSystem<Void> SYSTEM = ActorSystem.create(
            Behaviors.empty(),
            "tests",
            ConfigFactory.load().getConfig("h5collective.system").withFallback(ConfigFactory.load()));

    private Jobs() {}

    public static Config settings(String text) {
        return ConfigFactory.parseString("h5collective {" + text + "}").withFallback(ConfigFactory.load());
    }

    /** Windows and caches so small that every boundary is crossed. */
    public static Config tiny(SplittableRandom random) {
        return settings("window = %d, stripe = %d, memory = %d, aggregators = %d"
                .formatted(
                        8 << random.nextInt(10),
                        1 << random.nextInt(8),
                        512 << random.nextInt(12),
                        random.nextInt(1, 5)));
    }

    public static void run(int ranks, RankCode code) {
        run(ranks, settings(""), null, code);
    }

    public static void run(int ranks, Config settings, Disk disk, RankCode code) {
        try (Engine engine = Launch.local(ranks, settings, SYSTEM, disk)) {
            engine.run(code);
        }
    }

    /** The number of cases: a few in each build, and many under the soak profile. */
    public static int cases(int quick, int soak) {
        return Boolean.getBoolean("soak") ? soak : quick;
    }

    /** Runs the cases, or the one that {@code -Dseed} names. A failure says how to run it again. */
    public static void seeds(int count, Seeded test) {
        Long only = Long.getLong("seed");
        for (long seed = only != null ? only : 0; seed < (only != null ? only + 1 : count); seed++) {
            try {
                test.run(seed);
            } catch (Exception | AssertionError e) {
                throw new AssertionError("replay with -Dseed=" + seed + ": " + e.getMessage(), e);
            }
        }
    }

    public interface Seeded {
        void run(long seed) throws Exception;
    }

    /** Runs the command in this JVM. */
    public static Result command(Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exit = Main.run(
                Arrays.stream(arguments).map(Object::toString).toArray(String[]::new),
                new PrintWriter(out, true),
                new PrintWriter(err, true));
        return new Result(exit, out.toString(), err.toString());
    }

    public record Result(int exit, String out, String err) {}

    public static double[] ramp(int count, long first) {
        return IntStream.range(0, count).mapToDouble(i -> (double) (first + i)).toArray();
    }
}
