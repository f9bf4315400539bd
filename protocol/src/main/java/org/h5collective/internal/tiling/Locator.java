package org.h5collective.internal.tiling;

import org.h5collective.model.Dims;

/** Finds the tile of a flat position, and the position inside it. It holds the last answer. */
public final class Locator {
    private final long[] shape;
    private final long[] chunk;
    private final long[] grid;

    private long tile;
    private int at;
    private long room;

    public Locator(Tiling tiling) {
        Dims chunks = tiling.chunks();
        this.shape = chunks == null
                ? new long[] {tiling.shape().elements()}
                : tiling.shape().values();
        this.chunk = chunks == null ? new long[] {tiling.elements()} : chunks.values();
        this.grid = chunks == null ? shape : tiling.grid().values();
    }

    public long tile() {
        return tile;
    }

    public int at() {
        return at;
    }

    /** How many elements from there on follow each other in both the dataset and the tile. */
    public long room() {
        return room;
    }

    public void locate(long position) {
        int last = shape.length - 1;
        long rest = last == 0 ? 0 : quotient(position, shape[last]);
        long column = position - rest * shape[last];
        tile = quotient(column, chunk[last]);
        at = (int) (column - tile * chunk[last]);
        room = Math.min(chunk[last] - at, shape[last] - column);
        long tiles = 1;
        long elements = 1;
        for (int axis = last - 1; axis >= 0; axis--) {
            tiles *= grid[axis + 1];
            elements *= chunk[axis + 1];
            long outer = axis == 0 ? 0 : quotient(rest, shape[axis]);
            long coordinate = rest - outer * shape[axis];
            long across = quotient(coordinate, chunk[axis]);
            tile += across * tiles;
            at += (int) ((coordinate - across * chunk[axis]) * elements);
            rest = outer;
        }
    }

    static long quotient(long value, long divisor) {
        return (divisor & (divisor - 1)) == 0 ? value >>> Long.numberOfTrailingZeros(divisor) : value / divisor;
    }
}
