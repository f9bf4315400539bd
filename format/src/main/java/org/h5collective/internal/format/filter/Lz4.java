package org.h5collective.internal.format.filter;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import net.jpountz.lz4.LZ4Factory;
import org.h5collective.model.H5Exception;

/**
 * The framing of HDF5's LZ4 plugin, big-endian. A block that does not shrink is stored as it is.
 *
 * <pre>total size (8) | block size (4) | for each block: stored size (4), bytes</pre>
 */
record Lz4() implements Codec {
    private static final LZ4Factory LZ4 = LZ4Factory.fastestInstance();

    @Override
    public void encode(ByteBuffer in, ByteBuffer out) {
        int length = in.remaining();
        out.order(ByteOrder.BIG_ENDIAN).putLong(length).putInt(length);
        int packed =
                LZ4.fastCompressor().compress(in, in.position(), length, out, out.position() + 4, out.remaining() - 4);
        if (packed >= length) {
            out.putInt(length).put(in);
        } else {
            out.putInt(packed).position(out.position() + packed);
        }
    }

    @Override
    public void decode(ByteBuffer in, ByteBuffer out) {
        long rest = in.order(ByteOrder.BIG_ENDIAN).getLong();
        int block = in.getInt();
        while (rest > 0) {
            int length = (int) Math.min(block, rest);
            int packed = in.getInt();
            ByteBuffer from = in.slice(in.position(), packed);
            ByteBuffer to = out.slice(out.position(), length);
            if (packed == length) {
                to.put(from);
            } else if (LZ4.safeDecompressor().decompress(from, 0, packed, to, 0, length) != length) {
                throw new H5Exception("an LZ4 block has the wrong length");
            }
            in.position(in.position() + packed);
            out.position(out.position() + length);
            rest -= length;
        }
    }
}
