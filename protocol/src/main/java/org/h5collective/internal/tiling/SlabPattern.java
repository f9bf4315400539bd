package org.h5collective.internal.tiling;

import org.h5collective.internal.memory.Elements;
import org.h5collective.model.Dims;
import org.h5collective.model.Selection;

/** A hyperslab that is not empty. Work follows the tiles and runs that it has, never its elements. */
final class SlabPattern implements Pattern {
    private final Tiling tiling;
    private final Axis[] axes;
    private final long[] indexStrides;
    private final long firstIndex;

    /** @param firstIndex where the hyperslab's values start among those of its block */
    SlabPattern(Tiling tiling, Selection.Hyperslab slab, long firstIndex) {
        this.tiling = tiling;
        this.firstIndex = firstIndex;
        this.axes = new Axis[slab.start().axes()];
        this.indexStrides = new long[axes.length];
        long stride = 1;
        for (int a = axes.length - 1; a >= 0; a--) {
            axes[a] = Axis.of(
                    slab.start().get(a),
                    slab.count().get(a),
                    slab.stride().get(a),
                    slab.block().get(a));
            indexStrides[a] = stride;
            stride *= axes[a].length();
        }
    }

    @Override
    public long elements() {
        return axes[0].length() * indexStrides[0];
    }

    @Override
    public void footprint(Touch touch) {
        Dims chunks = tiling.chunks();
        if (chunks != null) {
            touchChunks(chunks, tiling.grid(), 0, 0, 1, touch);
            return;
        }
        for (long done = 0; done < elements(); ) {
            long tile = positionOf(done) / tiling.elements();
            long next = selectedBefore(tile * tiling.elements() + tiling.length(tile));
            touch.touch(tile, next - done);
            done = next;
        }
    }

    private void touchChunks(Dims chunks, Dims grid, int a, long tile, long elements, Touch touch) {
        if (a == axes.length) {
            touch.touch(tile, elements);
            return;
        }
        for (long done = 0; done < axes[a].length(); ) {
            long chunk = axes[a].at(done) / chunks.get(a);
            long next = axes[a].before((chunk + 1) * chunks.get(a));
            touchChunks(chunks, grid, a + 1, tile * grid.get(a) + chunk, elements * (next - done), touch);
            done = next;
        }
    }

    private long positionOf(long index) {
        long position = 0;
        for (int a = 0; a < axes.length; a++) {
            position = position * tiling.shape().get(a) + axes[a].at(index / indexStrides[a] % axes[a].length());
        }
        return position;
    }

    private long selectedBefore(long position) {
        if (position == tiling.shape().elements()) {
            return elements();
        }
        long[] coordinates = Tiling.unravel(position, tiling.shape());
        long selected = 0;
        for (int a = 0; a < axes.length; a++) {
            selected += axes[a].before(coordinates[a]) * indexStrides[a];
            if (!axes[a].selects(coordinates[a])) {
                break;
            }
        }
        return selected;
    }

    @Override
    public void runs(long tile, Elements values, RunSink sink) {
        Dims chunks = tiling.chunks();
        if (chunks != null) {
            new Walk(chunks.strides(), values, sink).box(tiling.origin(tile).values(), chunks.values(), 0);
            return;
        }
        Walk walk = new Walk(tiling.shape().strides(), values, sink);
        long first = tile * tiling.elements();
        FlatRange.cut(
                tiling.shape(),
                first,
                first + tiling.length(tile),
                (start, count, position) -> walk.box(start, count, position - first));
    }

    /** Finds the runs inside a box of a tile, as few strided runs. */
    private final class Walk {
        private final long[] strides;
        private final Elements values;
        private final RunSink sink;
        private final long[] from = new long[axes.length];
        private final long[] to = new long[axes.length];
        private long[] corner = from;

        /** The axis along which runs lie; later axes are whole in both the tile and the values. */
        private int inner;

        Walk(long[] strides, Elements values, RunSink sink) {
            this.strides = strides;
            this.values = values;
            this.sink = sink;
        }

        void box(long[] start, long[] count, long at) {
            for (int a = 0; a < axes.length; a++) {
                from[a] = axes[a].before(start[a]);
                to[a] = axes[a].before(start[a] + count[a]);
                if (from[a] == to[a]) {
                    return;
                }
            }
            corner = start;
            inner = axes.length - 1;
            while (inner > 0
                    && oneBlock(inner)
                    && (to[inner] - from[inner]) * strides[inner] == strides[inner - 1]
                    && strides[inner - 1] == indexStrides[inner - 1]) {
                inner--;
            }
            walk(0, at, firstIndex);
        }

        private boolean oneBlock(int a) {
            return axes[a].blockEnd(from[a]) >= to[a];
        }

        private long offset(int a, long n) {
            return (axes[a].at(n) - corner[a]) * strides[a];
        }

        private void walk(int a, long at, long index) {
            if (a == inner) {
                blocks(at, index);
            } else if (a == inner - 1 && oneBlock(inner)) {
                rows(a, at + offset(inner, from[inner]), index + from[inner] * indexStrides[inner]);
            } else {
                for (long n = from[a]; n < to[a]; n++) {
                    walk(a + 1, at + offset(a, n), index + n * indexStrides[a]);
                }
            }
        }

        /** One run for each coordinate of the axis before the inner one. */
        private void rows(int a, long at, long index) {
            long length = (to[inner] - from[inner]) * strides[inner];
            boolean even = axes[a].block() == 1;
            for (long n = from[a]; n < to[a]; ) {
                long end = even ? to[a] : Math.min(to[a], axes[a].blockEnd(n));
                emit(
                        at + offset(a, n),
                        length,
                        end - n,
                        (even ? axes[a].stride() : 1) * strides[a],
                        index + n * indexStrides[a],
                        indexStrides[a]);
                n = end;
            }
        }

        /** The blocks of the inner axis: a cut one, the whole ones, and a cut one. */
        private void blocks(long at, long index) {
            Axis axis = axes[inner];
            long unit = strides[inner];
            for (long n = from[inner]; n < to[inner]; ) {
                long length = Math.min(to[inner], axis.blockEnd(n)) - n;
                long repeat = length == axis.block() ? (to[inner] - n) / length : 1;
                emit(
                        at + offset(inner, n),
                        length * unit,
                        repeat,
                        axis.stride() * unit,
                        index + n * unit,
                        length * unit);
                n += length * repeat;
            }
        }

        private void emit(long at, long length, long repeat, long atStride, long index, long indexStride) {
            sink.run(
                    (int) at,
                    (int) length,
                    (int) repeat,
                    repeat == 1 ? (int) length : (int) atStride,
                    values,
                    index,
                    indexStride);
        }
    }
}
