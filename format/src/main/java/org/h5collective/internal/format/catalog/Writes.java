package org.h5collective.internal.format.catalog;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.h5collective.internal.format.io.Storage;

/** Metadata on its way to the file. Neighbours share one write. */
final class Writes {
    private static final int LARGEST = 1 << 20;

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
        for (int first = 0, next; first < writes.size(); first = next) {
            long start = writes.get(first).address;
            int length = 0;
            for (next = first;
                    next < writes.size() && writes.get(next).address == start + length && length < LARGEST;
                    next++) {
                length += writes.get(next).bytes.length;
            }
            ByteBuffer joined = ByteBuffer.allocate(length);
            writes.subList(first, next).forEach(write -> joined.put(write.bytes));
            storage.write(joined.flip(), start);
        }
        writes.clear();
    }
}
