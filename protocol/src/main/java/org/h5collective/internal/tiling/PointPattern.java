package org.h5collective.internal.tiling;

import java.util.Arrays;
import java.util.function.IntToLongFunction;
import org.h5collective.internal.memory.Elements;

/** Single elements, sorted by tile. */
final class PointPattern implements Pattern {
    private final long[] tiles;
    private final int[] starts;
    private final int[] index;
    private final int[] at;

    /** @param positions the flat position of each value */
    PointPattern(Tiling tiling, int count, IntToLongFunction positions) {
        Locator locator = new Locator(tiling);
        long[] keys = new long[count];
        int[] unsorted = new int[count];
        for (int i = 0; i < count; i++) {
            locator.locate(positions.applyAsLong(i));
            keys[i] = locator.tile();
            unsorted[i] = locator.at();
        }
        Groups groups = Groups.of(keys, count);
        this.tiles = groups.tiles();
        this.starts = groups.starts();
        this.index = groups.order();
        this.at = groups.sorted(unsorted);
    }

    @Override
    public long elements() {
        return at.length;
    }

    @Override
    public void footprint(Touch touch) {
        for (int group = 0; group < tiles.length; group++) {
            touch.touch(tiles[group], starts[group + 1] - starts[group]);
        }
    }

    @Override
    public void runs(long tile, Elements values, RunSink sink) {
        int group = Arrays.binarySearch(tiles, tile);
        sink.points(at, values, index, starts[group], starts[group + 1]);
    }
}
