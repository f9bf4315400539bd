package org.h5collective.internal.format.filter;

import java.nio.ByteBuffer;
import org.h5collective.internal.memory.Memory;

/**
 * Byte planes: the first bytes of all elements, then the second, and so on. The work is done on small arrays, which stay
 * in the cache and whose loops compile far better than those over buffers.
 */
record Shuffle(int size) implements Codec {
    private static final int BLOCK_BYTES = 8 << 10;
    private static final long BYTES = 0x00FF00FF00FF00FFL;
    private static final long PAIRS = 0x0000FFFF0000FFFFL;
    private static final long HALF = 0x00000000FFFFFFFFL;

    @Override
    public void encode(ByteBuffer in, ByteBuffer out) {
        transpose(in, out, true);
    }

    @Override
    public void decode(ByteBuffer in, ByteBuffer out) {
        transpose(in, out, false);
    }

    private void transpose(ByteBuffer in, ByteBuffer out, boolean shuffling) {
        int length = in.remaining();
        Memory from = Memory.of(in);
        Memory to = Memory.of(out.slice(out.position(), length));
        int count = size <= 1 ? 0 : length / size;
        int fast = size % 4 == 0 ? count & ~7 : 0;
        if (fast > 0) {
            inWords(shuffling ? from : to, shuffling ? to : from, count, fast, shuffling);
        }
        for (long first = fast; first < count; first += BLOCK_BYTES) {
            for (int plane = 0; plane < size; plane++) {
                long woven = first * size + plane;
                long planar = (long) plane * count + first;
                from.copy(
                        shuffling ? woven : planar,
                        shuffling ? size : 1,
                        to,
                        shuffling ? planar : woven,
                        shuffling ? 1 : size,
                        1,
                        Math.min(BLOCK_BYTES, count - first));
            }
        }
        long done = (long) count * size;
        from.copy(done, to, done, length - done);
        out.position(out.position() + length);
    }

    /** Moves the first elements, eight at a time, whose size is a multiple of four. */
    private void inWords(Memory woven, Memory planar, int count, int elements, boolean shuffling) {
        int block = Math.min(elements, Math.max(8, BLOCK_BYTES / size & ~7));
        int[] words = new int[block * (size / 4)];
        long[] planes = new long[block / 8 * size];
        Memory wordBytes = Memory.ofArray(words);
        Memory planeBytes = Memory.ofArray(planes);
        for (int first = 0; first < elements; first += block) {
            int part = Math.min(block, elements - first);
            if (shuffling) {
                woven.copy((long) first * size, wordBytes, 0, (long) part * size);
                for (int word = 0; word < size / 4; word++) {
                    split(words, word, size / 4, planes, part / 8);
                }
                planeBytes.copy(0, part, planar, first, count, part, size);
            } else {
                planar.copy(first, count, planeBytes, 0, part, part, size);
                for (int word = 0; word < size / 4; word++) {
                    join(planes, part / 8, words, word, size / 4);
                }
                wordBytes.copy(0, woven, (long) first * size, (long) part * size);
            }
        }
    }

    /** Takes one word of each element into four planes, each of some length. */
    private static void split(int[] words, int word, int step, long[] planes, int length) {
        for (int i = 0, at = word, plane = 4 * word * length; i < length; i++, at += 8 * step) {
            long a = pair(words, at, 4 * step);
            long b = pair(words, at + step, 4 * step);
            long c = pair(words, at + 2 * step, 4 * step);
            long d = pair(words, at + 3 * step, 4 * step);
            long evenAb = low(a, b, BYTES, 8);
            long oddAb = high(a, b, BYTES, 8);
            long evenCd = low(c, d, BYTES, 8);
            long oddCd = high(c, d, BYTES, 8);
            planes[plane + i] = low(evenAb, evenCd, PAIRS, 16);
            planes[plane + length + i] = low(oddAb, oddCd, PAIRS, 16);
            planes[plane + 2 * length + i] = high(evenAb, evenCd, PAIRS, 16);
            planes[plane + 3 * length + i] = high(oddAb, oddCd, PAIRS, 16);
        }
    }

    private static void join(long[] planes, int length, int[] words, int word, int step) {
        for (int i = 0, at = word, plane = 4 * word * length; i < length; i++, at += 8 * step) {
            long a = planes[plane + i];
            long b = planes[plane + length + i];
            long c = planes[plane + 2 * length + i];
            long d = planes[plane + 3 * length + i];
            long evenAb = low(a, b, BYTES, 8);
            long oddAb = high(a, b, BYTES, 8);
            long evenCd = low(c, d, BYTES, 8);
            long oddCd = high(c, d, BYTES, 8);
            putPair(words, at, 4 * step, low(evenAb, evenCd, PAIRS, 16));
            putPair(words, at + step, 4 * step, low(oddAb, oddCd, PAIRS, 16));
            putPair(words, at + 2 * step, 4 * step, high(evenAb, evenCd, PAIRS, 16));
            putPair(words, at + 3 * step, 4 * step, high(oddAb, oddCd, PAIRS, 16));
        }
    }

    private static long low(long x, long y, long mask, int bits) {
        return (x & mask) | (y & mask) << bits;
    }

    private static long high(long x, long y, long mask, int bits) {
        return (x >>> bits & mask) | (y & ~mask);
    }

    private static long pair(int[] words, int at, int apart) {
        return (words[at] & HALF) | (long) words[at + apart] << 32;
    }

    private static void putPair(int[] words, int at, int apart, long pair) {
        words[at] = (int) pair;
        words[at + apart] = (int) (pair >>> 32);
    }
}
