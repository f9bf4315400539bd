package org.h5collective.internal.cli;

import java.io.PrintWriter;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleSupplier;
import org.h5collective.internal.node.Threads;

/** One line on a terminal, redrawn while a job runs. */
final class ProgressBar implements AutoCloseable {
    private static final int WIDTH = 30;
    private static final long REDRAW_MILLIS = 200;

    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Threads.named("progress"));
    private final long start = System.nanoTime();
    private final PrintWriter terminal;
    private boolean drawn;

    /** The launcher knows whether standard error is a terminal; Java does not. */
    ProgressBar(PrintWriter terminal, long bytes, DoubleSupplier fraction) {
        this.terminal = terminal;
        if (Boolean.getBoolean("h5collective-terminal")) {
            var unused = timer.scheduleWithFixedDelay(
                    () -> draw(line(fraction.getAsDouble(), bytes, (System.nanoTime() - start) / 1e9)),
                    REDRAW_MILLIS,
                    REDRAW_MILLIS,
                    TimeUnit.MILLISECONDS);
        }
    }

    static String line(double fraction, long bytes, double seconds) {
        int full = (int) (WIDTH * fraction);
        return String.format(
                Locale.ROOT,
                "[%s%s] %3.0f%%  %s/s  %s",
                "#".repeat(full),
                "-".repeat(WIDTH - full),
                100 * fraction,
                Sizes.bytes((long) (fraction * bytes / seconds)),
                fraction == 0 ? "" : Math.round(seconds * (1 - fraction) / fraction) + " s left");
    }

    @Override
    public synchronized void close() {
        if (drawn) {
            draw("");
        }
        timer.shutdownNow();
    }

    private synchronized void draw(String line) {
        if (!timer.isShutdown()) {
            drawn = true;
            terminal.print("\r" + line + "\u001b[K");
            terminal.flush();
        }
    }
}
