package org.h5collective.internal.memory;

import java.util.List;
import org.h5collective.model.Datatype;

/** Elements side by side in memory, laid out as in the file. Those of variable length point into {@link #heap()}. */
public final class Flat implements Elements {
    private final Datatype type;
    private final Memory memory;
    private final Heap heap;
    private final int size;
    private final List<Slot> slots;

    public Flat(Datatype type, Memory memory, Heap heap) {
        this.type = type;
        this.memory = memory;
        this.heap = heap;
        this.size = type.size();
        this.slots = Slot.in(type);
    }

    public Flat(Datatype type, Memory memory) {
        this(type, memory, Heap.forType(type, null));
    }

    public static Flat allocate(Datatype type, long count) {
        return new Flat(type, Memory.allocate(count * type.size()));
    }

    @Override
    public Datatype type() {
        return type;
    }

    @Override
    public long count() {
        return memory.size() / size;
    }

    public Memory memory() {
        return memory;
    }

    public Heap heap() {
        return heap;
    }

    @Override
    public void move(Direction direction, long index, long length, Flat buffer, long at) {
        if (direction == Direction.GATHER) {
            copy(index, buffer, at, length);
        } else {
            buffer.copy(at, this, index, length);
        }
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
        if (!slots.isEmpty()) {
            Elements.super.move(direction, index, indexStride, length, repeat, buffer, at, atStride);
        } else if (direction == Direction.GATHER) {
            memory.copy(
                    index * size, indexStride * size, buffer.memory, at * size, atStride * size, length * size, repeat);
        } else {
            buffer.memory.copy(
                    at * size, atStride * size, memory, index * size, indexStride * size, length * size, repeat);
        }
    }

    @Override
    public void move(Direction direction, int[] index, Flat buffer, int[] at, int from, int to) {
        if (!slots.isEmpty()) {
            Elements.super.move(direction, index, buffer, at, from, to);
        } else if (direction == Direction.GATHER) {
            memory.permute(index, buffer.memory, at, from, to, size);
        } else {
            buffer.memory.permute(at, memory, index, from, to, size);
        }
    }

    public void copy(long index, Flat to, long at, long length) {
        memory.copy(index * size, to.memory, at * size, length * size);
        if (!slots.isEmpty() && heap != to.heap) {
            to.forEachSlot(
                    at, length, (place, unit) -> to.heap.put(heap.get(to.memory, place, unit), to.memory, place, unit));
        }
    }

    /** Sets a range to the first element of {@code value}. */
    public void fill(long at, long length, Flat value) {
        if (length > 0) {
            value.copy(0, this, at, 1);
            memory.repeat(at * size, size, length * size);
        }
    }

    /** Visits the heap pointers of a range of elements. */
    public void forEachSlot(long index, long length, Slot.Visitor visitor) {
        for (Slot slot : slots) {
            for (long element = index; element < index + length; element++) {
                visitor.visit(element * size + slot.offset(), slot.unit());
            }
        }
    }
}
