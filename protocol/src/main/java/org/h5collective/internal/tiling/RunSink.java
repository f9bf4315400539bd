package org.h5collective.internal.tiling;

import org.h5collective.internal.memory.Elements;

/** Takes the parts of a tile that a block holds, each with the place of its values. */
public interface RunSink {
    /** {@code repeat} runs of {@code length} elements, from position {@code at} of the tile and {@code index} of the values. */
    void run(int at, int length, int repeat, int atStride, Elements values, long index, long indexStride);

    /** Single elements: for each i in a range, position {@code at[i]} has value {@code index[i]}. */
    void points(int[] at, Elements values, int[] index, int from, int to);
}
