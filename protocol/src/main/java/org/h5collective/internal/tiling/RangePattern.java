package org.h5collective.internal.tiling;

import org.h5collective.internal.memory.Elements;

/** Consecutive elements in tiles that are ranges themselves: the commonest block, kept cheap for ranks that have millions. */
record RangePattern(int tileElements, long start, long elements) implements Pattern {
    @Override
    public void footprint(Touch touch) {
        for (long tile = start / tileElements; tile * tileElements < start + elements; tile++) {
            touch.touch(tile, end(tile) - begin(tile));
        }
    }

    @Override
    public void runs(long tile, Elements values, RunSink sink) {
        int length = (int) (end(tile) - begin(tile));
        sink.run((int) (begin(tile) - tile * tileElements), length, 1, length, values, begin(tile) - start, length);
    }

    Footprint footprint() {
        long[] tiles = new long
                [elements == 0
                        ? 0
                        : Touches.requireRoom((start + elements - 1) / tileElements - start / tileElements + 1)];
        long[] counts = new long[tiles.length];
        for (int i = 0; i < tiles.length; i++) {
            tiles[i] = start / tileElements + i;
            counts[i] = end(tiles[i]) - begin(tiles[i]);
        }
        return new Footprint(tiles, counts);
    }

    private long begin(long tile) {
        return Math.max(start, tile * tileElements);
    }

    private long end(long tile) {
        return Math.min(start + elements, (tile + 1) * tileElements);
    }
}
