package org.h5collective.internal.merge;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.h5collective.data.Data;
import org.h5collective.data.Schema;
import org.h5collective.internal.format.catalog.Chunk;
import org.h5collective.internal.format.catalog.Dataset;
import org.h5collective.internal.memory.Direction;
import org.h5collective.internal.memory.Elements;
import org.h5collective.internal.memory.Flat;
import org.h5collective.internal.memory.Memory;
import org.h5collective.internal.tiling.Tiling;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Selection;
import org.h5collective.rank.Collective;

/** One input's share of a dataset. */
record Part(Input input, Dataset dataset) {
    private static final int COMPARED_AT_ONCE = 1 << 20;

    Schema schema() {
        return dataset.schema();
    }

    Dims shape() {
        return schema().shape();
    }

    boolean empty() {
        return shape().elements() == 0;
    }

    Data values() {
        try {
            return input.values().apply(dataset);
        } catch (H5Exception e) {
            throw new H5Exception(input.path() + ": " + e.getMessage() + "; " + Findings.drop(dataset.path()), e);
        }
    }

    /** Whether both hold the same values, seen as one type. */
    boolean sameAs(Part other, Datatype type) {
        if (!shape().equals(other.shape())) {
            return false;
        }
        Elements one = values().elements().as(type, Direction.GATHER);
        Elements two = other.values().elements().as(type, Direction.GATHER);
        for (long done = 0, count; done < one.count(); done += count) {
            count = Math.min(one.count() - done, Math.max(1, COMPARED_AT_ONCE / type.size()));
            Flat mine = Flat.allocate(type, count);
            Flat theirs = new Flat(type, Memory.allocate(mine.memory().size()), mine.heap());
            one.move(Direction.GATHER, done, count, mine, 0);
            two.move(Direction.GATHER, done, count, theirs, 0);
            if (mine.memory().mismatch(0, theirs.memory(), 0, mine.memory().size()) >= 0) {
                return false;
            }
        }
        return true;
    }

    /** Adds the writes that put this part at a corner. What was never written stays so, if it reads the same. */
    void write(Collective collective, String path, Dims corner, boolean sameFill) {
        Data values = values();
        Dims chunks = schema().chunks();
        List<Chunk> stored = new ArrayList<>();
        dataset.forEachChunk(stored::add);
        if (!sameFill
                || input.npy()
                || (chunks == null
                        ? dataset.data() >= 0
                        : stored.size()
                                >= Tiling.chunked(shape(), chunks).grid().elements())) {
            collective.write(
                    path,
                    shape().axes() == 0 ? Selection.all() : Selection.box(corner.values(), shape().values()),
                    values);
            return;
        }
        for (Chunk chunk : stored) {
            long[] origin = chunk.origin().values();
            long[] count = each(
                    axis -> Math.max(0, Math.min(requireNonNull(chunks).get(axis), shape().get(axis) - origin[axis])));
            collective.write(
                    path,
                    Selection.box(each(axis -> corner.get(axis) + origin[axis]), count),
                    values.within(Selection.box(origin, count)));
        }
    }

    String having(Object what) {
        return what + " in " + input.path();
    }

    private long[] each(IntToLongFunction value) {
        return IntStream.range(0, shape().axes()).mapToLong(value).toArray();
    }
}
