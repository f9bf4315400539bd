package org.h5collective.internal.format.io;

import com.sun.nio.file.ExtendedOpenOption;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicLong;
import org.h5collective.internal.memory.BufferPool;
import org.jspecify.annotations.Nullable;

/** A file of the operating system. It owns the descriptor that holds the lock. */
class FileStorage implements Storage {

    private static final long WRITE_BACK_EVERY = 2 << 20;

    private final String name;
    private final Path path;
    private final Posix posix;
    private final FileChannel channel;
    private final @Nullable FileChannel direct;
    private final AtomicLong unflushed = new AtomicLong();

    FileStorage(String name, Path path, Posix posix, boolean writing, boolean directIo) throws IOException {
        this.name = name;
        this.path = path;
        this.posix = posix;
        this.channel = writing
                ? FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)
                : FileChannel.open(path);
        this.direct = writing && directIo ? openDirect(path) : null;
    }

    /** Null where the file system has no direct I/O in pages, as with tmpfs or the large blocks of GPFS. */
    private static @Nullable FileChannel openDirect(Path path) {
        try {
            return BufferPool.PAGE % Files.getFileStore(path).getBlockSize() == 0
                    ? FileChannel.open(path, StandardOpenOption.WRITE, ExtendedOpenOption.DIRECT)
                    : null;
        } catch (IOException | UnsupportedOperationException e) {
            return null;
        }
    }

    FileChannel channel() {
        return channel;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Path location() {
        return path;
    }

    @Override
    public int readSome(ByteBuffer into, long address) throws IOException {
        return channel.read(into, address);
    }

    @Override
    public int writeSome(ByteBuffer from, long address) throws IOException {
        return channel.write(from, address);
    }

    @Override
    public void writeBulk(ByteBuffer from, long address, boolean streaming) throws IOException {
        int page = BufferPool.PAGE;
        int head = (int) (-address & (page - 1));
        boolean bypassing = streaming
                && direct != null
                && from.remaining() - head >= BULK
                && from.alignmentOffset(from.position() + head, page) == 0;
        ByteBuffer first = from.slice(from.position(), bypassing ? head : 0);
        long at = address + first.remaining();
        from.position(from.position() + first.remaining());
        while (bypassing && direct != null && from.remaining() >= BULK && at % page == 0) {
            int written = direct.write(from.slice(from.position(), from.remaining() / page * page), at);
            from.position(from.position() + written);
            at += written;
        }
        // A write through the cache waits for all direct ones, so the two ends go in one turn.
        int rest = from.remaining();
        write(first, address);
        write(from, at);
        // The disk works while the next window is gathered, and the commit finds little left to force.
        if (unflushed.addAndGet(rest) >= WRITE_BACK_EVERY) {
            unflushed.set(0);
            posix.startWriteBack(0, 0);
        }
    }

    @Override
    public void reserve(long address, long length) {
        if (direct != null) {
            posix.preallocate(address, length);
        }
    }

    @Override
    public long size() throws IOException {
        return channel.size();
    }

    @Override
    public void resize(long size) throws IOException {
        if (size > channel.size()) {
            write(ByteBuffer.allocate(1), size - 1);
        } else {
            channel.truncate(size);
        }
    }

    @Override
    public void force() throws IOException {
        channel.force(false);
    }

    @Override
    public boolean coherent() throws IOException {
        return !Files.getFileStore(location()).type().startsWith("nfs");
    }

    @Override
    public boolean published() {
        return true;
    }

    @Override
    public void publish() throws IOException {}

    @Override
    public void close() throws IOException {
        if (channel.isOpen()) {
            try (posix;
                    channel) {
                if (direct != null) {
                    direct.close();
                }
            }
        }
    }
}
