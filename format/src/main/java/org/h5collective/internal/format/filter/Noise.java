package org.h5collective.internal.format.filter;

import java.nio.ByteBuffer;

/** Tells from samples whether deflate would gain less than two percent on some byte planes, taken together. */
final class Noise {
    private static final int SAMPLE = 2048;
    private static final int SAMPLES = 4;
    private static final int DEFLATE_WINDOW = 32_768;
    private static final int TABLE_BITS = 12;

    /** By how many bits of eight the entropy of a byte may fall short, on average. */
    private static final double MOST_SPARE_BITS = 0.16;

    /** What a sample of pure noise seems to have to spare, because it is finite (Miller and Madow). */
    private static final double BIAS = 255 / (2 * SAMPLE * Math.log(2));

    private double spareBits;
    private int samples;

    /** Adds a plane, and returns whether all so far are noise. */
    boolean includes(ByteBuffer bytes) {
        int length = bytes.remaining();
        if (length < 2 * SAMPLE) {
            return false;
        }
        for (int sample = 0; sample < SAMPLES; sample++) {
            spareBits += spareBits(bytes, (int) ((long) (length - SAMPLE) * sample / (SAMPLES - 1)));
            samples++;
        }
        return spareBits <= MOST_SPARE_BITS * samples && !repeats(bytes, length / 2) && !repeats(bytes, length);
    }

    /** The most that Huffman coding can gain on a byte. */
    private static double spareBits(ByteBuffer bytes, int start) {
        int[] seen = new int[256];
        for (int at = start; at < start + SAMPLE; at++) {
            seen[bytes.get(at) & 255]++;
        }
        double sum = 0;
        for (int count : seen) {
            sum += count == 0 ? 0 : count * Math.log(256.0 * count / SAMPLE);
        }
        return sum / (SAMPLE * Math.log(2)) - BIAS;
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
