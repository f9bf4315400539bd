package org.h5collective.internal.memory;

import org.h5collective.model.Datatype;

/**
 * A sequence of values of one type, wherever they are kept. Several threads may move different ranges at once. All
 * positions count elements, and the buffer has the same type as these elements.
 */
public interface Elements {
    Datatype type();

    long count();

    void move(Direction direction, long index, long length, Flat buffer, long at);

    /** Moves {@code repeat} runs that lie a stride apart on each side. */
    default void move(
            Direction direction,
            long index,
            long indexStride,
            long length,
            long repeat,
            Flat buffer,
            long at,
            long atStride) {
        for (long run = 0; run < repeat; run++) {
            move(direction, index + run * indexStride, length, buffer, at + run * atStride);
        }
    }

    /** Moves element {@code index[i]} to or from {@code at[i]}, for each i in a range. */
    default void move(Direction direction, int[] index, Flat buffer, int[] at, int from, int to) {
        for (int i = from; i < to; i++) {
            move(direction, index[i], 1, buffer, at[i]);
        }
    }

    /** These elements seen as another type. Values convert as they move. */
    default Elements as(Datatype type, Direction direction) {
        return type.equals(type()) ? this : new Converted(this, type, direction);
    }
}
