package org.h5collective.internal.format.io;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** An open file. Many threads may read and write different ranges at once. */
public interface Storage extends AutoCloseable {
    /** Below this size, a write is left to the page cache, which merges it with its neighbours. */
    int BULK = 256 << 10;

    /** From this size on, space is worth aligning and reserving for direct writes. */
    int LARGE = 4 * BULK;

    /** The name for messages. */
    String name();

    /** Where another node finds these bytes now. */
    Path location();

    /** Reads some bytes and returns their number, or -1 at the end. */
    int readSome(ByteBuffer into, long address) throws IOException;

    /** Writes some of the bytes and returns their number. */
    int writeSome(ByteBuffer from, long address) throws IOException;

    long size() throws IOException;

    /** Extends the file with zeros, or cuts it. It must not run beside writes. */
    void resize(long size) throws IOException;

    void force() throws IOException;

    /** Whether the file is visible under its name, so that a crash may expose its present bytes. */
    boolean published();

    /** Makes a new file appear under its name, durably and in one step. */
    void publish() throws IOException;

    /** Closes the file. One that was never published is removed. */
    @Override
    void close() throws IOException;

    /** Whether several hosts may write different ranges at once. */
    default boolean coherent() throws IOException {
        return true;
    }

    /** Says that a range is about to be written. The file may grow to hold it. */
    default void reserve(long address, long length) throws IOException {}

    /** Writes raw data, fastest if it lies in its pages of memory as it will in those of the file. With {@code streaming} it is not expected to be read soon. */
    default void writeBulk(ByteBuffer from, long address, boolean streaming) throws IOException {
        write(from, address);
    }

    default void write(ByteBuffer from, long address) throws IOException {
        for (long at = address; from.hasRemaining(); ) {
            at += writeSome(from, at);
        }
    }

    /** Reads until the buffer is full or the file ends. */
    default void readAvailable(ByteBuffer into, long address) throws IOException {
        for (long at = address; into.hasRemaining(); ) {
            int read = readSome(into, at);
            if (read < 0) {
                return;
            }
            at += read;
        }
    }

    default void read(ByteBuffer into, long address) throws IOException {
        long end = address + into.remaining();
        if (address >= 0 && end >= 0) {
            readAvailable(into, address);
        }
        if (into.hasRemaining()) {
            throw new EOFException(
                    "the file is truncated or damaged: it ends before byte " + Long.toUnsignedString(end));
        }
    }
}
