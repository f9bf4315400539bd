package org.h5collective.internal.format.filter;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Byte planes: the first bytes of all elements, then the second, and so on. Eight elements move at a time. */
record Shuffle(int size) implements Codec {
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
        ByteBuffer from = in.slice().order(ByteOrder.LITTLE_ENDIAN);
        ByteBuffer to = out.slice(out.position(), length).order(ByteOrder.LITTLE_ENDIAN);
        int count = size <= 1 ? 0 : length / size;
        int fast = count & ~7;
        int plane = 0;
        for (; plane + 4 <= size; plane += 4) {
            if (shuffling) {
                split(from, plane, size, to, plane * count, count, fast);
            } else {
                join(from, plane * count, count, to, plane, size, fast);
            }
        }
        for (int p = 0; p < size && count > 0; p++) {
            for (int element = p < plane ? fast : 0; element < count; element++) {
                int woven = element * size + p;
                int planar = p * count + element;
                to.put(shuffling ? planar : woven, from.get(shuffling ? woven : planar));
            }
        }
        to.put(count * size, from, count * size, length - count * size);
        out.position(out.position() + length);
    }

    /** Takes four bytes of each element into four planes. */
    private static void split(
            ByteBuffer from, int first, int size, ByteBuffer to, int planes, int count, int elements) {
        for (int element = 0; element < elements; element += 8) {
            int at = first + element * size;
            long a = pair(from, at, 4 * size);
            long b = pair(from, at + size, 4 * size);
            long c = pair(from, at + 2 * size, 4 * size);
            long d = pair(from, at + 3 * size, 4 * size);
            long evenAb = low(a, b, BYTES, 8);
            long oddAb = high(a, b, BYTES, 8);
            long evenCd = low(c, d, BYTES, 8);
            long oddCd = high(c, d, BYTES, 8);
            to.putLong(planes + element, low(evenAb, evenCd, PAIRS, 16));
            to.putLong(planes + count + element, low(oddAb, oddCd, PAIRS, 16));
            to.putLong(planes + 2 * count + element, high(evenAb, evenCd, PAIRS, 16));
            to.putLong(planes + 3 * count + element, high(oddAb, oddCd, PAIRS, 16));
        }
    }

    private static void join(ByteBuffer from, int planes, int count, ByteBuffer to, int first, int size, int elements) {
        for (int element = 0; element < elements; element += 8) {
            long a = from.getLong(planes + element);
            long b = from.getLong(planes + count + element);
            long c = from.getLong(planes + 2 * count + element);
            long d = from.getLong(planes + 3 * count + element);
            long evenAb = low(a, b, BYTES, 8);
            long oddAb = high(a, b, BYTES, 8);
            long evenCd = low(c, d, BYTES, 8);
            long oddCd = high(c, d, BYTES, 8);
            int at = first + element * size;
            putPair(to, at, 4 * size, low(evenAb, evenCd, PAIRS, 16));
            putPair(to, at + size, 4 * size, low(oddAb, oddCd, PAIRS, 16));
            putPair(to, at + 2 * size, 4 * size, high(evenAb, evenCd, PAIRS, 16));
            putPair(to, at + 3 * size, 4 * size, high(oddAb, oddCd, PAIRS, 16));
        }
    }

    private static long low(long x, long y, long mask, int bits) {
        return (x & mask) | (y & mask) << bits;
    }

    private static long high(long x, long y, long mask, int bits) {
        return (x >>> bits & mask) | (y & ~mask);
    }

    private static long pair(ByteBuffer from, int at, int apart) {
        return (from.getInt(at) & HALF) | (long) from.getInt(at + apart) << 32;
    }

    private static void putPair(ByteBuffer to, int at, int apart, long pair) {
        to.putInt(at, (int) pair);
        to.putInt(at + apart, (int) (pair >>> 32));
    }
}
