package org.h5collective.internal.plan;

import org.h5collective.internal.format.io.Storage;
import org.jspecify.annotations.Nullable;

/**
 * The space that a file holds for writes to come, because direct writes run side by side only in space that it already
 * has. Reserving waits for all writes, so with more to follow it goes ahead.
 */
final class Reservation {
    private static final int TIMES_AHEAD = 4;
    private static final long MOST_AHEAD = 64 << 20;

    private long end;

    /** What makes the file hold a range, if that is needed and worth it. */
    @Nullable
    Chore cover(long address, long length, boolean followed) {
        if (length < Storage.LARGE || address + length <= end) {
            return null;
        }
        long all = length + (followed ? Math.min(MOST_AHEAD, TIMES_AHEAD * length) : 0);
        end = address + all;
        return storage -> storage.reserve(address, all);
    }

    /** A commit cuts off what was not used. */
    void lapse() {
        end = 0;
    }
}
