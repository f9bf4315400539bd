package org.h5collective.internal.format.filter;

import com.ning.compress.lzf.LZFException;
import com.ning.compress.lzf.util.ChunkDecoderFactory;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.h5collective.model.H5Exception;

/** h5py's LZF, for reading: one raw block with no header. */
record Lzf() implements Codec {
    @Override
    public void encode(ByteBuffer in, ByteBuffer out) {
        throw new H5Exception("h5collective cannot write the filter lzf");
    }

    @Override
    public void decode(ByteBuffer in, ByteBuffer out) {
        byte[] packed = new byte[in.remaining()];
        in.get(packed);
        int length = decodedLength(packed);
        byte[] plain = new byte[Objects.checkIndex(length, out.remaining() + 1)];
        try {
            ChunkDecoderFactory.safeInstance().decodeChunk(packed, 0, packed.length, plain, 0, length);
        } catch (LZFException e) {
            throw new H5Exception("its LZF stream is invalid", e);
        }
        out.put(plain);
    }

    /** The decoder must be told the length, which the block does not record. */
    private static int decodedLength(byte[] packed) {
        int length = 0;
        for (int at = 0; at < packed.length; ) {
            int control = packed[at++] & 255;
            if (control < 32) {
                length += control + 1;
                at += control + 1;
            } else {
                length += (control >> 5) + 2 + (control >> 5 == 7 ? packed[at++] & 255 : 0);
                at++;
            }
        }
        return length;
    }
}
