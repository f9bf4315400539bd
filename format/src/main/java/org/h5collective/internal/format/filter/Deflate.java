package org.h5collective.internal.format.filter;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A zlib stream. The low bytes of floats are mostly noise, which deflate searches slowly and in vain, so leading byte
 * planes of noise go out as stored blocks.
 *
 * <pre>header (2) | stored blocks: 0, length (2), ~length (2), bytes | raw deflate stream | Adler-32 (4, big-endian)</pre>
 */
record Deflate(Zlib zlib, int planes) implements Codec {
    private static final int STORED_BLOCK = 65_535;

    @Override
    public void encode(ByteBuffer in, ByteBuffer out) {
        ByteBuffer all = in.slice();
        int plane = all.remaining() / planes;
        int noise = 0;
        for (int p = 0; p < planes && Noise.fills(all.slice(noise, plane)); p++) {
            noise += plane;
        }
        out.put((byte) 0x78).put((byte) 0x9c);
        for (int at = 0; at < noise; at += STORED_BLOCK) {
            int length = Math.min(STORED_BLOCK, noise - at);
            out.put((byte) 0)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putShort((short) length)
                    .putShort((short) ~length)
                    .put(all.slice(at, length));
        }
        zlib.deflateRaw(all.slice(noise, all.remaining() - noise), out);
        out.order(ByteOrder.BIG_ENDIAN).putInt(zlib.adler32(all));
    }

    @Override
    public void decode(ByteBuffer in, ByteBuffer out) {
        zlib.inflate(in, out);
    }
}
