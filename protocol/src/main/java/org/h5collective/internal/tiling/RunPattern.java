package org.h5collective.internal.tiling;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.h5collective.internal.memory.Elements;
import org.h5collective.model.Dims;
import org.h5collective.model.Selection;

/** Flat runs. Short ones are cut at the tiles' rows and sorted by tile; those of many rows become boxes. */
final class RunPattern implements Pattern {
    private static final int ROWS_FOR_BOXES = 64;

    private final Touches parts = new Touches();
    private final Groups groups;
    private final Placement boxes;
    private final long elements;

    /** For each part, its position in the tile and the index of its first value. */
    private long[] places = new long[16];

    RunPattern(Tiling tiling, Selection.Runs runs, long shift) {
        Locator locator = new Locator(tiling);
        List<Pattern> slabs = new ArrayList<>();
        Dims shape = tiling.shape();
        Dims chunks = tiling.chunks();
        long row = chunks == null || shape.axes() < 2 ? Long.MAX_VALUE : shape.get(shape.axes() - 1);
        long index = 0;
        for (int run = 0; run < runs.offsets().length; run++) {
            long start = shift + runs.offsets()[run];
            long length = runs.lengths()[run];
            long first = index;
            if (length / ROWS_FOR_BOXES >= row) {
                FlatRange.cut(
                        shape,
                        start,
                        start + length,
                        (corner, count, position) -> slabs.add(
                                new SlabPattern(tiling, Selection.box(corner, count), first + position - start)));
            } else {
                for (long done = 0; done < length; done += locator.room()) {
                    locator.locate(start + done);
                    add(locator.tile(), locator.at(), Math.min(locator.room(), length - done), first + done);
                }
            }
            index += length;
        }
        this.groups = parts.byTile();
        this.boxes = Placement.of(slabs);
        this.elements = index;
    }

    private void add(long tile, int at, long length, long index) {
        int part = parts.size();
        if (2 * part == places.length) {
            places = Arrays.copyOf(places, 2 * places.length);
        }
        places[2 * part] = at;
        places[2 * part + 1] = index;
        parts.add(tile, length, part);
    }

    @Override
    public long elements() {
        return elements;
    }

    @Override
    public void footprint(Touch touch) {
        parts.footprint(groups).forEach(touch);
        boxes.footprint().forEach(touch);
    }

    @Override
    public void runs(long tile, Elements values, RunSink sink) {
        int group = groups.find(tile);
        if (group >= 0) {
            for (int i = groups.starts()[group]; i < groups.starts()[group + 1]; i++) {
                int part = groups.order()[i];
                int length = (int) parts.elements(part);
                sink.run((int) places[2 * part], length, 1, length, values, places[2 * part + 1], length);
            }
        }
        boxes.runs(tile, box -> values, sink);
    }
}
