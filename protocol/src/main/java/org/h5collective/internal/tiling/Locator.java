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
        long rest = position;
        long tiles = 1;
        long elements = 1;
        tile = 0;
        at = 0;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            long outer = axis == 0 ? 0 : quotient(rest, shape[axis]);
            long coordinate = rest - outer * shape[axis];
            long across = quotient(coordinate, chunk[axis]);
            long inside = coordinate - across * chunk[axis];
            if (axis == shape.length - 1) {
                room = Math.min(chunk[axis] - inside, shape[axis] - coordinate);
            }
            tile += across * tiles;
            at += (int) (inside * elements);
            tiles *= grid[axis];
            elements *= chunk[axis];
            rest = outer;
        }
    }

    private static long quotient(long value, long divisor) {
        return (divisor & (divisor - 1)) == 0 ? value >>> Long.numberOfTrailingZeros(divisor) : value / divisor;
    }
}
