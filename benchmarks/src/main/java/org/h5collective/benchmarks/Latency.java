package org.h5collective.benchmarks;

import java.nio.file.Path;
import java.util.Locale;
import org.h5collective.Job;

/**
 * Times an all-empty collective of two ranks, beside a call that is just one round trip to the coordinator:
 * {@code Latency FILE}. It prints the microseconds of each, as the last rank sees them in the last of some seconds.
 */
public final class Latency {
    private static final long SECOND = 1_000_000_000;
    private static final int SECONDS = 5;

    private Latency() {}

    public static void main(String[] arguments) {
        Path path = Path.of(arguments[0]);
        try (Job job = Shapes.twoRanks()) {
            job.run(rank -> rank.create(path, file -> {
                // Rank 0 keeps pace until the other has made its mark.
                if (rank.number() == 1) {
                    micros(() -> file.find("/none"));
                    double collective = micros(() -> file.collective().run());
                    file.collective().group("/over").run();
                    System.out.printf(
                            Locale.ROOT,
                            "an empty collective: %.1f microseconds; a round trip: %.1f%n",
                            collective,
                            micros(() -> file.find("/none")));
                }
                while (rank.number() == 0 && file.find("/over").isEmpty()) {
                    for (int i = 0; i < 1000; i++) {
                        file.collective().run();
                    }
                }
            }));
        }
    }

    private static double micros(Runnable call) {
        long calls = 0;
        for (int second = 0; second < SECONDS; second++) {
            calls = 0;
            for (long start = System.nanoTime(); System.nanoTime() - start < SECOND; calls++) {
                call.run();
            }
        }
        return 1e6 / calls;
    }
}
