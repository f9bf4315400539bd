package org.h5collective.internal.format.structure;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.h5collective.internal.format.io.Storage;
import org.h5collective.internal.memory.Flat;
import org.h5collective.internal.memory.Heap;
import org.h5collective.internal.memory.Memory;
import org.h5collective.internal.memory.Slot;

/**
 * Collections of variable-length values.
 *
 * <pre>
 * "GCOL" | 1 | 0 (3) | size (8) | objects | free space, as object 0
 * object: number (2) | references (2) | 0 (4) | size (8) | bytes, padded to 8
 * </pre>
 */
public final class GlobalHeap implements Heap.Stored {
    public static final int MIN_SIZE = 4096;

    private static final int HEADER = 16;
    private static final int MAX_OBJECTS = 65_535;
    private static final int PREFERRED_SIZE = 1 << 20;
    private static final long CACHED_BYTES = 16 << 20;

    /** Takes file space and writes a finished collection there. */
    public interface Space {
        long store(byte[] collection, int objects);
    }

    private record Collection(long size, Map<Integer, In> objects) {}

    private final Storage storage;
    private final Map<Long, Collection> cache = new LinkedHashMap<>(16, 0.75f, true);
    private long cachedBytes;

    /** A reader that remembers recent collections, so it must not outlive their space. */
    public GlobalHeap(Storage storage) {
        this.storage = storage;
    }

    @Override
    public synchronized byte[] read(long address, int object, long bytes) {
        In found = collection(address).objects.get(object);
        if (found == null) {
            throw In.damaged("the global heap at byte " + address + " has no object " + object);
        }
        return found.from(0).bytes(bytes);
    }

    public synchronized long size(long address) {
        return collection(address).size;
    }

    private Collection collection(long address) {
        Collection known = cache.get(address);
        if (known != null) {
            return known;
        }
        long size = In.read(storage, address, HEADER).expect("GCOL").skip(4).u64();
        In in = In.read(storage, address, size).skip(HEADER);
        Collection collection = new Collection(size, new HashMap<>());
        for (int number; in.remaining() >= HEADER && (number = in.u16()) != 0; ) {
            long length = in.skip(6).u64();
            collection.objects.put(number, in.take(length));
            in.skip(Math.min(in.remaining(), -length & 7));
        }
        for (Iterator<Collection> oldest = cache.values().iterator();
                cachedBytes + size > CACHED_BYTES && oldest.hasNext();
                oldest.remove()) {
            cachedBytes -= oldest.next().size;
        }
        cache.put(address, collection);
        cachedBytes += size;
        return collection;
    }

    /** Moves the values that these elements hold in memory into new collections, and points the elements there. */
    public static void store(List<Flat> holders, Space space) {
        Writer writer = new Writer(space);
        for (Flat holder : holders) {
            holder.forEachSlot(0, holder.count(), (at, unit) -> {
                if (Heap.inMemory(holder.memory(), at)) {
                    writer.add(
                            holder.heap().get(holder.memory(), at, unit),
                            holder.memory().slice(at, Slot.SIZE));
                }
            });
        }
        writer.flush();
    }

    /** Each slot gets an object of its own, because libhdf5 frees the object when it overwrites the element. */
    private static final class Writer {
        private final Space space;
        private final List<Memory> slots = new ArrayList<>();
        private Out objects = new Out();

        Writer(Space space) {
            this.space = space;
        }

        void add(byte[] value, Memory slot) {
            slots.add(slot);
            objects.u16(slots.size())
                    .u16(0)
                    .u32(0)
                    .u64(value.length)
                    .bytes(value)
                    .align(8);
            if (slots.size() == MAX_OBJECTS || objects.size() >= PREFERRED_SIZE) {
                flush();
            }
        }

        void flush() {
            if (slots.isEmpty()) {
                return;
            }
            int size = Math.max(MIN_SIZE, HEADER + objects.size() + HEADER);
            Out out = new Out(size).signature("GCOL").u32(1).u64(size).bytes(objects.toBytes());
            long address = space.store(
                    out.u64(0)
                            .u64((long) size - HEADER - objects.size())
                            .padTo(size)
                            .toBytes(),
                    slots.size());
            for (int i = 0; i < slots.size(); i++) {
                slots.get(i).putLong(Slot.ADDRESS, address);
                slots.get(i).putInt(Slot.OBJECT, i + 1);
            }
            slots.clear();
            objects = new Out();
        }
    }
}
