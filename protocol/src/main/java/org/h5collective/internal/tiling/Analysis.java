package org.h5collective.internal.tiling;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.h5collective.model.Dims;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Selection;

/** Checks blocks against a dataset and turns them into patterns. It remembers lists, which are costly to analyse. */
public final class Analysis {
    private static final int LAYOUTS_PER_LIST = 8;
    private static final Pattern NOTHING = new RangePattern(1, 0, 0);

    private final Map<Selection, Map<Tiling, Pattern>> lists = new WeakHashMap<>();

    /** Places a rank's blocks, with the first appended one at {@code firstRow}. */
    public Placement place(List<Block> blocks, Tiling tiling, long firstRow) {
        if (blocks.size() == 1) {
            return new Placement.One(pattern(blocks.get(0), tiling, firstRow));
        }
        List<Pattern> patterns = new ArrayList<>(blocks.size());
        long row = firstRow;
        for (Block block : blocks) {
            patterns.add(pattern(block, tiling, row));
            row += block.selection() instanceof Selection.Append ? rows(block, tiling.shape()) : 0;
        }
        return Placement.of(patterns);
    }

    private Pattern pattern(Block block, Tiling tiling, long row) {
        if (block.selection() instanceof Selection.Append) {
            Dims shape = tiling.shape();
            return block.values() == 0
                    ? NOTHING
                    : tiling.linear()
                            ? new RangePattern(
                                    tiling.elements(), row * (shape.elements() / shape.get(0)), block.values())
                            : slab(
                                    Selection.box(
                                            Dims.filled(shape.axes(), 0)
                                                    .with(0, row)
                                                    .values(),
                                            shape.with(0, rows(block, shape)).values()),
                                    tiling);
        }
        Pattern pattern = pattern(block.selection(), tiling);
        if (pattern.elements() != block.values()) {
            throw new H5Exception("the selection has " + pattern.elements() + " elements but the data has "
                    + block.values() + (pattern.elements() == 0 ? "; pass no data to move nothing" : ""));
        }
        return pattern;
    }

    private static long rows(Block block, Dims shape) {
        return block.values() == 0 ? 0 : block.values() / (shape.elements() / shape.get(0));
    }

    public Pattern pattern(Selection selection, Tiling tiling) {
        if (selection instanceof Selection.Hyperslab slab) {
            return slab(slab, tiling);
        }
        if (selection instanceof Selection.All) {
            return slab(Selection.Hyperslab.whole(tiling.shape()), tiling);
        }
        if (selection instanceof Selection.Frame frame) {
            return frame(frame, tiling);
        }
        return selection instanceof Selection.None ? NOTHING : remembered(selection, tiling);
    }

    private static Pattern slab(Selection.Hyperslab slab, Tiling tiling) {
        Dims selected = slab.shape();
        long elements = selected.elements();
        if (elements == 0) {
            return NOTHING;
        }
        Dims shape = tiling.shape();
        slab.requireInside(shape);
        long first = 0;
        long last = 0;
        for (int axis = 0; axis < shape.axes(); axis++) {
            first = first * shape.get(axis) + slab.start().get(axis);
            last = last * shape.get(axis)
                    + slab.start().get(axis)
                    + (slab.count().get(axis) - 1) * slab.stride().get(axis)
                    + slab.block().get(axis)
                    - 1;
        }
        boolean consecutive = last - first + 1 == elements && tiling.linear();
        return consecutive ? new RangePattern(tiling.elements(), first, elements) : new SlabPattern(tiling, slab, 0);
    }

    private Pattern frame(Selection.Frame frame, Tiling tiling) {
        Dims shape = tiling.shape();
        Selection inner = frame.inner();
        if (inner instanceof Selection.None) {
            return NOTHING;
        }
        if (shape.axes() == 0 || frame.index() >= shape.get(0)) {
            throw new H5Exception(
                    "frame " + frame.index() + " is outside shape " + shape + "; to add a frame, resize the dataset");
        }
        if (inner instanceof Selection.All) {
            inner = Selection.Hyperslab.whole(shape.tail());
        }
        if (inner instanceof Selection.Hyperslab slab) {
            return slab(
                    new Selection.Hyperslab(
                            slab.start().prepend(frame.index()),
                            slab.count().prepend(1),
                            slab.stride().prepend(1),
                            slab.block().prepend(1)),
                    tiling);
        }
        Dims chunks = tiling.chunks();
        if (chunks == null || shape.axes() == 1) {
            return list(inner, shape.tail(), frame.index() * shape.tail().elements(), tiling);
        }
        Tiling single = Tiling.chunked(shape.tail(), chunks.tail());
        return new FramePattern(
                remembered(inner, single),
                frame.index() / chunks.get(0) * single.grid().elements(),
                (int) (frame.index() % chunks.get(0)) * single.elements());
    }

    private synchronized Pattern remembered(Selection list, Tiling tiling) {
        Map<Tiling, Pattern> known = lists.computeIfAbsent(list, unused -> new HashMap<>());
        if (known.size() >= LAYOUTS_PER_LIST && !known.containsKey(tiling)) {
            known.clear();
        }
        return known.computeIfAbsent(tiling, unused -> list(list, tiling.shape(), 0, tiling));
    }

    /** Points or runs within a shape that starts at a flat position of the dataset. */
    private static Pattern list(Selection list, Dims shape, long shift, Tiling tiling) {
        if (list instanceof Selection.Points points) {
            return new PointPattern(tiling, positions(points, shape), shift);
        }
        Selection.Runs runs = (Selection.Runs) list;
        long size = shape.elements();
        boolean singles = true;
        for (int run = 0; run < runs.offsets().length; run++) {
            long offset = runs.offsets()[run];
            long length = runs.lengths()[run];
            if (length != 0 && (offset < 0 || length < 0 || length > size - offset)) {
                throw new H5Exception("run " + run + " (offset " + offset + ", length " + length
                        + ") reaches outside the " + size + " elements of shape " + shape);
            }
            singles &= length == 1;
        }
        return singles ? new PointPattern(tiling, runs.offsets(), shift) : new RunPattern(tiling, runs, shift);
    }

    private static long[] positions(Selection.Points points, Dims shape) {
        int axes = points.axes();
        long[] coordinates = points.coordinates();
        if (coordinates.length > 0 && axes != shape.axes()) {
            throw new H5Exception("the points have " + axes + " dimensions but the shape is " + shape);
        }
        int count = coordinates.length / axes;
        long[] positions = axes == 1 ? coordinates : new long[count];
        for (int axis = 0; axis < axes && count > 0; axis++) {
            long length = shape.get(axis);
            for (int point = 0; point < count; point++) {
                long coordinate = coordinates[point * axes + axis];
                if (coordinate < 0 || coordinate >= length) {
                    throw new H5Exception("point " + point + " at "
                            + Arrays.toString(Arrays.copyOfRange(coordinates, point * axes, (point + 1) * axes))
                            + " is outside shape " + shape);
                }
                if (axes > 1) {
                    positions[point] = positions[point] * length + coordinate;
                }
            }
        }
        return positions;
    }
}
