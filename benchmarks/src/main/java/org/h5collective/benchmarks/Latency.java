package org.h5collective.benchmarks;

import java.nio.file.Path;
import java.util.Locale;
import org.h5collective.Job;
import org.h5collective.rank.SharedFile;

/**
 * Times an all-empty collective of two ranks, beside a call that is just one round trip to the coordinator:
 * {@code Latency FILE}. It prints the microseconds of each, as the last rank sees them in the last of some seconds.
 */
public final class Latency {
    private static final long SECOND = 1_000_000_000;
    private static final int SECONDS = 15;

    private Latency() {}

    public static void main(String[] arguments) {
        Path path = Path.of(arguments[0]);
        try (Job job = Shapes.twoRanks()) {
            job.run(rank -> rank.create(path, file -> {
                // Rank 0 keeps pace until the other has made its mark.
                if (rank.number() == 1) {
                    time(file);
                    file.collective().group("/over").run();
                }
                while (rank.number() == 0 && file.find("/over").isEmpty()) {
                    for (int i = 0; i < 1000; i++) {
                        file.collective().run();
                    }
                }
            }));
        }
    }

    /** The two take turns, so that both see the same state of the compiler. */
    private static void time(SharedFile file) {
        long calls = 0;
        long collective = 0;
        long roundTrip = 0;
        for (long start = System.nanoTime(), now = start; now - start < SECONDS * SECOND; ) {
            long before = now;
            file.collective().run();
            long between = System.nanoTime();
            file.find("/none");
            now = System.nanoTime();
            if (now - start > (SECONDS - 1) * SECOND) {
                calls++;
                collective += between - before;
                roundTrip += now - between;
            }
        }
        System.out.printf(
                Locale.ROOT,
                "an empty collective: %.1f microseconds; a round trip: %.1f%n",
                collective / 1e3 / calls,
                roundTrip / 1e3 / calls);
    }
}
