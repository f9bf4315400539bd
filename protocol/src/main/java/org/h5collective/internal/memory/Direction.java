package org.h5collective.internal.memory;

/** Which way values move between a caller's elements and a buffer. */
public enum Direction {
    /** From the elements into the buffer, as in a write. */
    GATHER,
    /** From the buffer into the elements, as in a read. */
    SCATTER
}
