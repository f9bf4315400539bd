package org.h5collective.internal.format.io;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.h5collective.internal.memory.Direction;
import org.h5collective.internal.memory.Elements;
import org.h5collective.internal.memory.Flat;
import org.h5collective.internal.memory.Heap;
import org.h5collective.internal.memory.Memory;
import org.h5collective.model.Datatype;
import org.jspecify.annotations.Nullable;

/** Elements that lie side by side in a file, mapped on first use. They take no heap, and little resident memory. */
public final class MappedElements implements Elements {
    private static final Cleaner CLEANER = Cleaner.create();

    /** A mapping costs more than reading this much, and a process may have only so many. */
    private static final int SMALL = 64 * 1024;

    private static final long RESIDENT_BYTES = 64 << 20;

    private final Path path;
    private final long offset;
    private final long count;
    private final Datatype type;
    private final Heap heap;
    private final AtomicLong moved = new AtomicLong();
    private volatile @Nullable Flat flat;
    private volatile long address;

    public MappedElements(Path path, long offset, long count, Datatype type, Heap heap) {
        this.path = path;
        this.offset = offset;
        this.count = count;
        this.type = type;
        this.heap = heap;
    }

    @Override
    public Datatype type() {
        return type;
    }

    @Override
    public long count() {
        return count;
    }

    @Override
    public void move(Direction direction, long index, long length, Flat buffer, long at) {
        flat().move(direction, index, length, buffer, at);
        touched(length);
    }

    @Override
    public void move(
            Direction direction,
            long index,
            long indexStride,
            long length,
            long repeat,
            Flat buffer,
            long at,
            long atStride) {
        flat().move(direction, index, indexStride, length, repeat, buffer, at, atStride);
        touched(length * repeat);
    }

    @Override
    public void move(Direction direction, int[] index, Flat buffer, int[] at, int from, int to) {
        flat().move(direction, index, buffer, at, from, to);
        touched(to - from);
    }

    private void touched(long elements) {
        try {
            if (address != 0 && moved.addAndGet(elements * type.size()) >= RESIDENT_BYTES) {
                moved.set(0);
                Posix.forget(address, offset + count * type.size());
            }
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    private Flat flat() {
        Flat known = flat;
        return known != null ? known : load();
    }

    private synchronized Flat load() {
        Flat known = flat;
        if (known == null) {
            try {
                known = new Flat(type, bytes(count * type.size()), heap);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            flat = known;
        }
        return known;
    }

    private Memory bytes(long length) throws IOException {
        long end = offset + length;
        if (Files.size(path) < end) {
            throw new EOFException(path + " is truncated: it ends before byte " + end);
        }
        if (length <= SMALL) {
            try (InputStream in = Files.newInputStream(path)) {
                in.skipNBytes(offset);
                return Memory.ofArray(in.readNBytes((int) length));
            }
        }
        try (Posix posix = new Posix(path, false)) {
            long start = posix.map(end);
            CLEANER.register(this, () -> Posix.unmap(start, end));
            address = start;
            return Memory.ofNative(start + offset, length, this);
        }
    }
}
