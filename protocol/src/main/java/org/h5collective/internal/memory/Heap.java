package org.h5collective.internal.memory;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.h5collective.model.Datatype;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;

/**
 * The contents of variable-length elements in one buffer. A slot points either into a file's global heap or, while
 * its value is on the move, into this object. Equal values get equal slots, so overlaps compare as plain bytes.
 */
public final class Heap {
    /** The object number of a slot that points here; a file's numbers end at 65,535. */
    private static final int IN_MEMORY = -1;

    private static final byte[] EMPTY = {};
    private static final Heap UNUSED = new Heap(null);

    /** Reads an object of a file's global heap. */
    public interface Stored {
        byte[] read(long collection, int object, long bytes);
    }

    private final @Nullable Stored stored;
    private final List<byte[]> values = new ArrayList<>();
    private final Map<ByteBuffer, Integer> numbers = new HashMap<>();

    /** @param stored null if no slot points into a file */
    public Heap(@Nullable Stored stored) {
        this.stored = stored;
    }

    /** A heap for elements of a type. Those of fixed size never use theirs, so they share one. */
    public static Heap forType(Datatype type, @Nullable Stored stored) {
        return type.variable() ? new Heap(stored) : UNUSED;
    }

    /** A heap with what {@link #values()} of another gave. */
    public static Heap of(List<byte[]> values) {
        Heap heap = new Heap(null);
        values.forEach(heap::number);
        return heap;
    }

    public List<byte[]> values() {
        return List.copyOf(values);
    }

    public static boolean inMemory(Memory memory, long slot) {
        return memory.getInt(slot + Slot.OBJECT) == IN_MEMORY;
    }

    public byte[] get(Memory memory, long slot, int unit) {
        long bytes = Integer.toUnsignedLong(memory.getInt(slot)) * unit;
        long address = memory.getLong(slot + Slot.ADDRESS);
        if (bytes == 0 || address == 0) {
            return EMPTY;
        }
        if (inMemory(memory, slot)) {
            synchronized (this) {
                return values.get((int) address - 1);
            }
        }
        if (stored == null) {
            throw new H5Exception("a variable-length value points outside its data");
        }
        return stored.read(address, memory.getInt(slot + Slot.OBJECT), bytes);
    }

    public void put(byte[] value, Memory memory, long slot, int unit) {
        memory.putInt(slot, value.length / unit);
        memory.putLong(slot + Slot.ADDRESS, number(value) + 1L);
        memory.putInt(slot + Slot.OBJECT, IN_MEMORY);
    }

    private synchronized int number(byte[] value) {
        if (this == UNUSED) {
            throw new IllegalStateException("elements of fixed size have no heap");
        }
        Integer known = numbers.putIfAbsent(ByteBuffer.wrap(value), values.size());
        if (known != null) {
            return known;
        }
        values.add(value);
        return values.size() - 1;
    }
}
