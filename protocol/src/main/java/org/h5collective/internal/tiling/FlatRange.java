package org.h5collective.internal.tiling;

import org.h5collective.model.Dims;

/** Cuts a range of flat positions into boxes, at most two for each axis. */
final class FlatRange {
    /** Takes a box, in order, with the flat position of its first element. The arrays are reused. */
    interface Boxes {
        void box(long[] start, long[] count, long position);
    }

    private FlatRange() {}

    static void cut(Dims shape, long from, long to, Boxes boxes) {
        long[] strides = shape.strides();
        long[] count = new long[strides.length];
        for (long position = from; position < to; ) {
            long[] start = Tiling.unravel(position, shape);
            int axis = 0;
            while (position % strides[axis] != 0 || to - position < strides[axis]) {
                count[axis++] = 1;
            }
            count[axis] = Math.min(shape.get(axis) - start[axis], (to - position) / strides[axis]);
            for (int inner = axis + 1; inner < count.length; inner++) {
                count[inner] = shape.get(inner);
            }
            boxes.box(start, count, position);
            position += count[axis] * strides[axis];
        }
    }
}
