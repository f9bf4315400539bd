package org.h5collective.internal.format.filter;

import java.nio.ByteBuffer;

/**
 * Deflate blocks (RFC 1951) that take no search: long runs of one byte as matches at distance 1, and all else stored.
 * None is final and the last ends on a byte, so a raw deflate stream can follow.
 */
final class PlainBlocks {
    private static final int STORED = 0;
    private static final int FIXED = 1;
    private static final int DYNAMIC = 2;
    private static final int LONGEST_STORED = 65_535;
    private static final int SHORTEST_MATCH = 3;
    private static final int LONGEST_MATCH = 258;

    private final ByteBuffer out;
    private long pending;
    private int pendingBits;

    private PlainBlocks(ByteBuffer out) {
        this.out = out;
    }

    static void write(ByteBuffer bytes, ByteBuffer out) {
        PlainBlocks blocks = new PlainBlocks(out);
        int done = 0;
        for (LongRuns runs = new LongRuns(bytes); runs.next(); ) {
            blocks.stored(bytes, done, runs.start() + 1);
            int repeats = runs.end() - runs.start() - 1;
            blocks.longestMatches(repeats / LONGEST_MATCH);
            done = runs.end() - repeats % LONGEST_MATCH;
            if (runs.end() - done >= SHORTEST_MATCH) {
                blocks.match(runs.end() - done);
                done = runs.end();
            }
        }
        if (done < bytes.limit() || blocks.pendingBits > 0) {
            blocks.stored(bytes, done, bytes.limit());
        }
    }

    /** One block at least, even if empty. */
    private void stored(ByteBuffer bytes, int from, int to) {
        int at = from;
        do {
            int length = Math.min(LONGEST_STORED, to - at);
            open(STORED);
            bits(0, -pendingBits & 7);
            bits(length, 16);
            bits(LONGEST_STORED - length, 16);
            out.put(bytes.slice(at, length));
            at += length;
        } while (at < to);
    }

    /** A block whose only codes, of one bit each, are its end, the longest length, and the distances 1 and 2. */
    private void longestMatches(int count) {
        open(DYNAMIC);
        bits(286 - 257, 5);
        bits(2 - 1, 5);
        // The code lengths are themselves coded: a run of zeros, third here, as 1; and the length 1, 18th here, as 0.
        bits(18 - 4, 4);
        for (int place = 1; place <= 18; place++) {
            bits(place == 3 || place == 18 ? 1 : 0, 3);
        }
        unusedCodes(128);
        unusedCodes(128);
        bits(0, 1);
        unusedCodes(28);
        bits(0, 3);
        for (int left = count; left > 0; left -= 4) {
            int width = 2 * Math.min(4, left);
            bits(0b01010101 & (1 << width) - 1, width);
        }
        bits(0, 1);
    }

    private void unusedCodes(int count) {
        bits(1, 1);
        bits(count - 11, 7);
    }

    /** One shorter match in the fixed codes, where both distance 1 and the end are all zeros. */
    private void match(int length) {
        int over = length - SHORTEST_MATCH;
        int extra = Math.max(0, 29 - Integer.numberOfLeadingZeros(over));
        int symbol = 257 + 4 * extra + (over >> extra);
        int width = symbol < 280 ? 7 : 8;
        open(FIXED);
        bits(Integer.reverse(symbol < 280 ? symbol - 256 : symbol - 280 + 0b11000000) >>> (32 - width), width);
        bits(over & (1 << extra) - 1, extra);
        bits(0, 5 + 7);
    }

    private void open(int type) {
        bits(type << 1, 3);
    }

    private void bits(int value, int count) {
        pending |= (long) value << pendingBits;
        for (pendingBits += count; pendingBits >= 8; pendingBits -= 8) {
            out.put((byte) pending);
            pending >>>= 8;
        }
    }
}
