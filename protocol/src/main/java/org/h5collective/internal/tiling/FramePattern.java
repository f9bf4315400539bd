package org.h5collective.internal.tiling;

import java.util.Arrays;
import org.h5collective.internal.memory.Elements;

/** The pattern of one frame of a chunked dataset, moved to an index of axis 0 without being analysed again. */
record FramePattern(Pattern inner, long firstTile, int firstPosition) implements Pattern {
    @Override
    public long elements() {
        return inner.elements();
    }

    @Override
    public void footprint(Touch touch) {
        inner.footprint((tile, elements) -> touch.touch(firstTile + tile, elements));
    }

    @Override
    public void runs(long tile, Elements values, RunSink sink) {
        inner.runs(
                tile - firstTile,
                values,
                firstPosition == 0
                        ? sink
                        : new RunSink() {
                            @Override
                            public void run(
                                    int at,
                                    int length,
                                    int repeat,
                                    int atStride,
                                    Elements source,
                                    long index,
                                    long indexStride) {
                                sink.run(firstPosition + at, length, repeat, atStride, source, index, indexStride);
                            }

                            @Override
                            public void points(int[] at, Elements source, int[] index, int from, int to) {
                                int[] moved = Arrays.stream(at, from, to)
                                        .map(position -> firstPosition + position)
                                        .toArray();
                                sink.points(moved, source, Arrays.copyOfRange(index, from, to), 0, moved.length);
                            }
                        });
    }
}
