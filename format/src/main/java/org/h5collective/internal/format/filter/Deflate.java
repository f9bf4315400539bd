package org.h5collective.internal.format.filter;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A zlib stream. The low bytes of floats are mostly noise and the padding of an edge chunk is constant, and deflate
 * searches both slowly and in vain. So leading byte planes that hold nothing else go out as {@link PlainBlocks}.
 *
 * <pre>header (2) | plain blocks | raw deflate stream | Adler-32 (4, big-endian)</pre>
 */
record Deflate(Zlib zlib, int planes) implements Codec {
    /** The blocks of a run take some 25 bytes, which is made up for by this much noise, or by a plane of this size. */
    private static final int NOISE_PER_RUN = 1000;

    private static final int SMALLEST_PLANE_WITH_RUNS = 16 << 10;

    @Override
    public void encode(ByteBuffer in, ByteBuffer out) {
        ByteBuffer all = in.slice();
        int plane = all.remaining() / planes;
        int plain = 0;
        Noise noise = new Noise();
        for (int p = 0; p < planes && isPlain(all.slice(plain, plane), noise, out.slice()); p++) {
            plain += plane;
        }
        out.put((byte) 0x78).put((byte) 0x9c);
        PlainBlocks.write(all.slice(0, plain), out);
        zlib.deflateRaw(all.slice(plain, all.remaining() - plain), out);
        out.order(ByteOrder.BIG_ENDIAN).putInt(zlib.adler32(all));
    }

    @Override
    public void decode(ByteBuffer in, ByteBuffer out) {
        zlib.inflate(in, out);
    }

    private static boolean isPlain(ByteBuffer plane, Noise noise, ByteBuffer scratch) {
        LongRuns runs = new LongRuns(plane);
        if (plane.remaining() < SMALLEST_PLANE_WITH_RUNS || !runs.next()) {
            return noise.includes(plane);
        }
        int count = 0;
        int end = 0;
        do {
            scratch.put(plane.slice(end, runs.start() - end));
            end = runs.end();
            if (scratch.position() < NOISE_PER_RUN * count++) {
                return false;
            }
        } while (runs.next());
        ByteBuffer rest = scratch.put(plane.slice(end, plane.remaining() - end)).flip();
        return !rest.hasRemaining() || noise.includes(rest);
    }
}
