package org.h5collective.internal.format.catalog;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.h5collective.internal.format.io.Storage;

/** Metadata on its way to the file. Neighbours share one write. */
final class Writes {
    private static final int JOINED = 128 << 10;

    private record Write(long address, byte[] bytes) {}

    private final List<Write> writes = new ArrayList<>();

    void add(long address, byte[] bytes) {
        writes.add(new Write(address, bytes));
    }

    boolean isEmpty() {
        return writes.isEmpty();
    }

    void flush(Storage storage) throws IOException {
        writes.sort(Comparator.comparingLong(Write::address));
        ByteBuffer joined = ByteBuffer.allocate(writes.size() < 2 ? 0 : JOINED);
        long start = 0;
        for (Write write : writes) {
            if (write.address != start + joined.position() || write.bytes.length > joined.remaining()) {
                storage.write(joined.flip(), start);
                joined.clear();
                start = write.address;
            }
            if (write.bytes.length > joined.remaining()) {
                storage.write(ByteBuffer.wrap(write.bytes), write.address);
            } else {
                joined.put(write.bytes);
            }
        }
        storage.write(joined.flip(), start);
        writes.clear();
    }
}
