package org.h5collective.internal.tiling;

/** One axis of a hyperslab. A rank counts the selected coordinates from 0. */
record Axis(long start, long count, long stride, long block) {
    /** Blocks that touch become one, so that runs are as long as they can be. */
    static Axis of(long start, long count, long stride, long block) {
        return count == 1 || stride == block
                ? new Axis(start, 1, count * block, count * block)
                : new Axis(start, count, stride, block);
    }

    long length() {
        return count * block;
    }

    /** The coordinate of the n-th selected element. */
    long at(long n) {
        return count == 1 ? start + n : start + n / block * stride + n % block;
    }

    /** How many selected coordinates are below this one. */
    long before(long coordinate) {
        long offset = Math.max(0, coordinate - start);
        if (count == 1) {
            return Math.min(offset, block);
        }
        long blocks = offset / stride;
        return blocks >= count ? length() : blocks * block + Math.min(offset % stride, block);
    }

    boolean selects(long coordinate) {
        return before(coordinate + 1) > before(coordinate);
    }

    /** The first element after the block that holds the n-th. */
    long blockEnd(long n) {
        return count == 1 ? block : (n / block + 1) * block;
    }
}
