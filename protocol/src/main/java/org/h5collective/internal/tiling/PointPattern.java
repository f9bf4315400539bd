package org.h5collective.internal.tiling;

import java.util.Arrays;
import org.h5collective.internal.memory.Elements;

/** Single elements, sorted by tile. */
final class PointPattern implements Pattern {
    private final long[] tiles;
    private final int[] starts;
    private final int[] index;
    private final int[] at;

    /** @param positions the flat position of each value, less {@code shift} */
    PointPattern(Tiling tiling, long[] positions, long shift) {
        this.at = new int[positions.length];
        Groups groups = Groups.of(
                tiling.linear()
                        ? new InLine(positions, shift, tiling.elements(), at)
                        : InGrid.of(tiling, positions, shift, at),
                positions.length,
                0,
                tiling.tiles() - 1);
        this.tiles = groups.tiles();
        this.starts = groups.starts();
        this.index = groups.order();
    }

    /** Dividing again costs less than keeping millions of tiles. */
    private record InLine(long[] positions, long shift, int elements, int[] at) implements Groups.Items {
        @Override
        public long tile(int point) {
            return Locator.quotient(shift + positions[point], elements);
        }

        @Override
        public void goesTo(int point, long tile, int place) {
            at[place] = (int) (shift + positions[point] - tile * elements);
        }
    }

    private record InGrid(long[] tiles, int[] unsorted, int[] at) implements Groups.Items {
        static InGrid of(Tiling tiling, long[] positions, long shift, int[] at) {
            InGrid points = new InGrid(new long[positions.length], new int[positions.length], at);
            Locator locator = new Locator(tiling);
            for (int point = 0; point < positions.length; point++) {
                locator.locate(shift + positions[point]);
                points.tiles[point] = locator.tile();
                points.unsorted[point] = locator.at();
            }
            return points;
        }

        @Override
        public long tile(int point) {
            return tiles[point];
        }

        @Override
        public void goesTo(int point, long tile, int place) {
            at[place] = unsorted[point];
        }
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
