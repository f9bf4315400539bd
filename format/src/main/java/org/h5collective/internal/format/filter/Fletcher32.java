package org.h5collective.internal.format.filter;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.h5collective.model.H5Exception;

/** Appends, or checks and strips, a Fletcher checksum of big-endian 16-bit words, stored little-endian. */
record Fletcher32() implements Codec {
    private static final int WORDS_PER_FOLD = 1 << 20;

    @Override
    public void encode(ByteBuffer in, ByteBuffer out) {
        int sum = sum(in.slice());
        out.put(in).order(ByteOrder.LITTLE_ENDIAN).putInt(sum);
    }

    @Override
    public void decode(ByteBuffer in, ByteBuffer out) {
        ByteBuffer data = in.slice(in.position(), in.remaining() - 4);
        int stored = in.order(ByteOrder.LITTLE_ENDIAN).getInt(in.limit() - 4);
        int sum = sum(data);
        // HDF5 before 1.6.3 swapped the bytes of each half, and libhdf5 still accepts that.
        if (stored != sum && stored != Integer.rotateLeft(Integer.reverseBytes(sum), 16)) {
            throw new H5Exception("its fletcher32 checksum is wrong");
        }
        out.put(data);
    }

    private static int sum(ByteBuffer data) {
        int length = data.remaining();
        long low = 0;
        long high = 0;
        for (int at = 0; at < length - 1; ) {
            for (int end = (int) Math.min(length - 1L, at + 2L * WORDS_PER_FOLD); at < end; at += 2) {
                low += data.getChar(at);
                high += low;
            }
            low = fold(low);
            high = fold(high);
        }
        if (length % 2 == 1) {
            low += (data.get(length - 1) & 255) << 8;
            high += low;
        }
        return (int) (fold(high) << 16 | fold(low));
    }

    /** End-around carry: a sum that is not zero never folds to zero. */
    private static long fold(long sum) {
        return sum == 0 ? 0 : (sum - 1) % 65_535 + 1;
    }
}
