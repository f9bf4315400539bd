package org.h5collective.internal.format.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.h5collective.internal.memory.Direction;
import org.h5collective.internal.memory.Flat;
import org.h5collective.internal.memory.Heap;
import org.h5collective.internal.memory.Memory;
import org.h5collective.model.Datatype;

/** An input file, mapped. It holds no descriptor, so thousands may be in use at once. */
public final class MappedStorage extends ReadOnlyStorage {
    private final Path path;
    private final MappedElements bytes;

    /** Refuses a file that a writer has locked. */
    public MappedStorage(Path path) throws IOException {
        try (Storage locked = new LocalDisk(false).read(path)) {
            this.path = path;
            this.bytes = new MappedElements(path, 0, locked.size(), Datatype.UINT8, new Heap(null));
        }
    }

    @Override
    public String name() {
        return path.toString();
    }

    @Override
    public Path location() {
        return path;
    }

    @Override
    public int readSome(ByteBuffer into, long address) {
        if (address >= size()) {
            return -1;
        }
        int length = (int) Math.min(into.remaining(), size() - address);
        bytes.move(Direction.GATHER, address, length, new Flat(Datatype.UINT8, Memory.of(into)), 0);
        into.position(into.position() + length);
        return length;
    }

    @Override
    public long size() {
        return bytes.count();
    }
}
