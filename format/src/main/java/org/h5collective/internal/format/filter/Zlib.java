package org.h5collective.internal.format.filter;

import com.fulcrumgenomics.jlibdeflate.LibdeflateChecksum;
import com.fulcrumgenomics.jlibdeflate.LibdeflateCompressor;
import com.fulcrumgenomics.jlibdeflate.LibdeflateDecompressor;
import java.nio.ByteBuffer;
import java.util.zip.Adler32;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import org.h5collective.model.H5Exception;

/** Deflate at one level: libdeflate, or the JDK's zlib where that does not load. */
interface Zlib extends AutoCloseable {
    void deflateRaw(ByteBuffer in, ByteBuffer out);

    /** Decodes a whole zlib stream and checks its Adler-32. */
    void inflate(ByteBuffer in, ByteBuffer out);

    int adler32(ByteBuffer bytes);

    @Override
    void close();

    static Zlib open(int level) {
        try {
            return new Native(new LibdeflateCompressor(level), new LibdeflateDecompressor());
        } catch (LinkageError e) {
            return new Jdk(new Deflater(level, true), new Inflater());
        }
    }

    record Native(LibdeflateCompressor compressor, LibdeflateDecompressor decompressor) implements Zlib {
        @Override
        public void deflateRaw(ByteBuffer in, ByteBuffer out) {
            int written = compressor.deflateCompress(in, out.slice());
            if (written < 0) {
                throw new IllegalStateException("deflate outgrew its bound");
            }
            out.position(out.position() + written);
        }

        @Override
        public void inflate(ByteBuffer in, ByteBuffer out) {
            out.position(out.position()
                    + decompressor.zlibDecompressEx(in, out.slice()).outputBytesProduced());
        }

        @Override
        public int adler32(ByteBuffer bytes) {
            return LibdeflateChecksum.adler32(bytes);
        }

        @Override
        public void close() {
            compressor.close();
            decompressor.close();
        }
    }

    record Jdk(Deflater deflater, Inflater inflater) implements Zlib {
        @Override
        public void deflateRaw(ByteBuffer in, ByteBuffer out) {
            deflater.reset();
            deflater.setInput(in);
            deflater.finish();
            while (!deflater.finished()) {
                if (!out.hasRemaining()) {
                    throw new IllegalStateException("deflate outgrew its bound");
                }
                deflater.deflate(out);
            }
        }

        @Override
        public void inflate(ByteBuffer in, ByteBuffer out) {
            inflater.reset();
            inflater.setInput(in);
            try {
                inflater.inflate(out);
            } catch (DataFormatException e) {
                throw new H5Exception("its deflate stream is invalid", e);
            }
            if (!inflater.finished()) {
                throw new H5Exception("its deflate stream has the wrong length");
            }
        }

        @Override
        public int adler32(ByteBuffer bytes) {
            Adler32 sum = new Adler32();
            sum.update(bytes);
            return (int) sum.getValue();
        }

        @Override
        public void close() {
            deflater.end();
            inflater.end();
        }
    }
}
