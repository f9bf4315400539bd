package org.h5collective.internal.coordinator;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.function.Consumer;
import org.h5collective.internal.protocol.Settings;
import org.h5collective.model.Names;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches how long a file has made no progress. */
final class Stall {
    private static final Logger LOG = LoggerFactory.getLogger(Stall.class);

    private final long warning;
    private final long deadline;
    private long began = System.nanoTime();
    private long progressed = began;
    private long warnings;
    private int expiries;

    Stall(Settings settings) {
        this.warning = settings.slowRankWarning().toNanos();
        this.deadline = settings.deadline().toNanos();
    }

    /** A new phase begins. */
    void restart() {
        progress();
        began = progressed;
    }

    void progress() {
        progressed = System.nanoTime();
        warnings = 0;
        expiries = 0;
    }

    long elapsed() {
        return System.nanoTime() - began;
    }

    Instant since() {
        return Instant.now().minusNanos(elapsed()).truncatedTo(ChronoUnit.MILLIS);
    }

    /** Warns at doubling intervals, and calls back at each multiple of the deadline. */
    void check(String path, String awaited, Consumer<String> expired) {
        long waited = System.nanoTime() - progressed;
        String seconds = String.format(Locale.ROOT, "%.1f s", waited / 1e9);
        if (waited / deadline > expiries) {
            expiries++;
            expired.accept(path + ": gave up after waiting " + seconds + " for " + awaited
                    + "; if that is usual, raise h5collective.deadline");
        } else if (waited >> warnings >= warning) {
            warnings++;
            LOG.warn("{}: waiting {} for {}", Names.printable(path), seconds, awaited);
        }
    }

    boolean expiredTwice() {
        return expiries > 1;
    }
}
