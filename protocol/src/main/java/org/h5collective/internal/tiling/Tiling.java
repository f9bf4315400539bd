package org.h5collective.internal.tiling;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.h5collective.model.Dims;
import org.jspecify.annotations.Nullable;

/**
 * A dataset cut into tiles, the unit that an aggregator assembles. A tile is a chunk, numbered in row-major order of
 * the present shape, or a window of consecutive elements of contiguous data.
 *
 * @param elements how many elements a full tile has
 */
public record Tiling(Dims shape, @Nullable Dims chunks, int elements) {
    public static Tiling chunked(Dims shape, Dims chunks) {
        return new Tiling(shape, chunks, Math.toIntExact(chunks.elements()));
    }

    public static Tiling windows(Dims shape, int elements) {
        return new Tiling(shape, null, elements);
    }

    /** Whether each tile is a range of flat positions. */
    boolean linear() {
        return chunks == null || shape.axes() == 1;
    }

    public long tiles() {
        return chunks != null ? grid().elements() : -Math.floorDiv(-shape.elements(), elements);
    }

    /** How many chunks lie along each axis. */
    public Dims grid() {
        Dims chunk = requireNonNull(chunks);
        long[] grid = new long[shape.axes()];
        for (int axis = 0; axis < grid.length; axis++) {
            grid[axis] = -Math.floorDiv(-shape.get(axis), chunk.get(axis));
        }
        return Dims.of(grid);
    }

    /** The coordinates of a chunk's first element. */
    public Dims origin(long tile) {
        Dims chunk = requireNonNull(chunks);
        long[] origin = new long[shape.axes()];
        long rest = tile;
        for (int axis = origin.length - 1; axis >= 0; axis--) {
            long across = (shape.get(axis) - 1) / chunk.get(axis) + 1;
            origin[axis] = rest % across * chunk.get(axis);
            rest /= across;
        }
        return Dims.of(origin);
    }

    /** The number of the chunk that holds an element. */
    public long tileAt(Dims element) {
        Dims chunk = requireNonNull(chunks);
        long tile = 0;
        for (int axis = 0; axis < shape.axes(); axis++) {
            tile = tile * ((shape.get(axis) - 1) / chunk.get(axis) + 1) + element.get(axis) / chunk.get(axis);
        }
        return tile;
    }

    /** The elements in a tile's buffer. Edge chunks are full size; the last window is not. */
    public int length(long tile) {
        return chunks != null ? elements : (int) Math.min(elements, shape.elements() - tile * elements);
    }

    /** How many elements of a chunk lie inside the shape. */
    public long inside(long tile) {
        Dims origin = origin(tile);
        long count = 1;
        for (int axis = 0; axis < shape.axes(); axis++) {
            count *= Math.min(requireNonNull(chunks).get(axis), shape.get(axis) - origin.get(axis));
        }
        return count;
    }

    /** The dataset coordinates of a position in a tile, for messages. */
    public Dims coordinates(long tile, int position) {
        if (chunks == null) {
            return Dims.of(unravel(tile * elements + position, shape));
        }
        long[] inside = unravel(position, chunks);
        Dims origin = origin(tile);
        Arrays.setAll(inside, axis -> inside[axis] + origin.get(axis));
        return Dims.of(inside);
    }

    static long[] unravel(long position, Dims shape) {
        long[] coordinates = new long[shape.axes()];
        long rest = position;
        for (int axis = coordinates.length - 1; axis >= 0; axis--) {
            coordinates[axis] = rest % shape.get(axis);
            rest /= shape.get(axis);
        }
        return coordinates;
    }
}
