package org.h5collective.internal.format.filter;

import java.nio.ByteBuffer;

/** Tells from samples whether deflate would gain less than about one percent on some bytes. */
final class Noise {
    private static final int SAMPLE = 2048;
    private static final int SAMPLES = 4;
    private static final int DEFLATE_WINDOW = 32_768;
    private static final int TABLE_BITS = 12;

    /** How much more often than in pure noise two bytes of a sample may be equal. */
    private static final double MAX_COLLISIONS = 1.25;

    private Noise() {}

    static boolean fills(ByteBuffer bytes) {
        int length = bytes.remaining();
        if (length < 2 * SAMPLE) {
            return false;
        }
        for (int sample = 0; sample < SAMPLES; sample++) {
            if (!even(bytes, (int) ((long) (length - SAMPLE) * sample / (SAMPLES - 1)))) {
                return false;
            }
        }
        return !repeats(bytes, length / 2) && !repeats(bytes, length);
    }

    /** Whether Huffman coding has nothing to gain. */
    private static boolean even(ByteBuffer bytes, int start) {
        int[] seen = new int[256];
        long collisions = 0;
        for (int at = start; at < start + SAMPLE; at++) {
            collisions += seen[bytes.get(at) & 255]++;
        }
        return collisions <= MAX_COLLISIONS * SAMPLE * SAMPLE / 512;
    }

    /** Whether the bytes just before {@code end} copy earlier ones within deflate's reach. */
    private static boolean repeats(ByteBuffer bytes, int end) {
        int[] table = new int[1 << TABLE_BITS];
        int probes = end - SAMPLE / 2;
        for (int at = Math.max(0, probes - DEFLATE_WINDOW); at < probes; at += 16) {
            table[hash(bytes.getInt(at))] = bytes.getInt(at);
        }
        int hits = 0;
        for (int at = probes; at + 4 <= end; at++) {
            int word = bytes.getInt(at);
            hits += table[hash(word)] == word ? 1 : 0;
        }
        return hits > 2;
    }

    private static int hash(int word) {
        return (word * 0x9E3779B1) >>> (32 - TABLE_BITS);
    }
}
