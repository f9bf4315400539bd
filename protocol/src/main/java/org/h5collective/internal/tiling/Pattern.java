package org.h5collective.internal.tiling;

import org.h5collective.internal.memory.Elements;

/** A selection analysed against a tiling. Immutable. */
public interface Pattern {
    /** Takes a tile and how many of its elements are selected. */
    interface Touch {
        void touch(long tile, long elements);
    }

    long elements();

    /** Reports the tiles touched. A tile may be reported more than once. */
    void footprint(Touch touch);

    void runs(long tile, Elements values, RunSink sink);
}
