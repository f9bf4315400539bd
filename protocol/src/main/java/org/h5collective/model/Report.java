package org.h5collective.model;

import java.util.Locale;

/**
 * How a collective was carried out, and where its time went.
 *
 * @param bytes the values moved, in the datasets' types
 * @param storedBytes what was written to the file, or read from it, after filters
 * @param tiles the chunks and windows touched
 * @param waitNanos from the first rank's arrival to the last one's
 * @param planNanos checking, settling and planning
 * @param moveNanos from the first file domain handed out to the last one done
 * @param exchangeNanos gathering or scattering values, summed over all aggregators
 * @param filterNanos in filters, summed over all aggregators
 * @param ioNanos in file reads and writes, summed over all aggregators
 */
public record Report(
        long bytes,
        long storedBytes,
        long tiles,
        long domains,
        int aggregators,
        long waitNanos,
        long planNanos,
        long moveNanos,
        long exchangeNanos,
        long filterNanos,
        long ioNanos) {
    public static final Report EMPTY = new Report(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);

    /** Chunks that were written at a commit. */
    public static Report flushing(long storedBytes) {
        return new Report(0, storedBytes, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    }

    /** The sum of two reports, on the larger number of aggregators. */
    public Report plus(Report other) {
        return new Report(
                bytes + other.bytes,
                storedBytes + other.storedBytes,
                tiles + other.tiles,
                domains + other.domains,
                Math.max(aggregators, other.aggregators),
                waitNanos + other.waitNanos,
                planNanos + other.planNanos,
                moveNanos + other.moveNanos,
                exchangeNanos + other.exchangeNanos,
                filterNanos + other.filterNanos,
                ioNanos + other.ioNanos);
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%,d bytes (%,d stored) in %,d tiles, %,d domains on %d aggregators; waited %.1f ms, planned %.1f ms, moved %.1f ms (summed over aggregators: exchange %.1f ms, filters %.1f ms, I/O %.1f ms)",
                bytes,
                storedBytes,
                tiles,
                domains,
                aggregators,
                waitNanos / 1e6,
                planNanos / 1e6,
                moveNanos / 1e6,
                exchangeNanos / 1e6,
                filterNanos / 1e6,
                ioNanos / 1e6);
    }
}
