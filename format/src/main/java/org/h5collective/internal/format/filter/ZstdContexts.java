package org.h5collective.internal.format.filter;

import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import java.nio.ByteBuffer;

/** Zstandard. Each chunk is one frame that records its content size, as the HDF5 plugin needs. */
final class ZstdContexts implements AutoCloseable {
    private final ZstdCompressCtx compressor = new ZstdCompressCtx().setContentSize(true);
    private final ZstdDecompressCtx decompressor = new ZstdDecompressCtx();

    Codec atLevel(int level) {
        return new Codec() {
            @Override
            public void encode(ByteBuffer in, ByteBuffer out) {
                compressor.setLevel(level).compress(out, in);
            }

            @Override
            public void decode(ByteBuffer in, ByteBuffer out) {
                decompressor.decompress(out, in);
            }
        };
    }

    @Override
    public void close() {
        compressor.close();
        decompressor.close();
    }
}
