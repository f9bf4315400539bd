package org.h5collective.internal.format.filter;

import java.nio.ByteBuffer;

/** Finds the long runs of one byte in a buffer, in order. Between them it looks only here and there. */
final class LongRuns {
    private static final int SHORTEST = 2048;
    private static final long EACH_BYTE = 0x0101010101010101L;

    private final ByteBuffer bytes;
    private int start;
    private int end;

    LongRuns(ByteBuffer bytes) {
        this.bytes = bytes;
    }

    boolean next() {
        int limit = bytes.limit();
        for (int probe = end; probe < limit; probe += SHORTEST / 2) {
            byte value = bytes.get(probe);
            long word = (value & 255) * EACH_BYTE;
            int to = probe;
            while (to <= limit - 8 && bytes.getLong(to) == word) {
                to += 8;
            }
            while (to < limit && bytes.get(to) == value) {
                to++;
            }
            int from = probe;
            while (to - probe >= SHORTEST / 2 && from > end && bytes.get(from - 1) == value) {
                from--;
            }
            if (to - from >= SHORTEST) {
                start = from;
                end = to;
                return true;
            }
        }
        return false;
    }

    int start() {
        return start;
    }

    int end() {
        return end;
    }
}
