package org.h5collective.internal.worker;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.h5collective.data.Data;
import org.h5collective.internal.memory.Direction;
import org.h5collective.internal.memory.Elements;
import org.h5collective.internal.protocol.Claim;
import org.h5collective.internal.protocol.Offer;
import org.h5collective.internal.tiling.Block;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Selection;
import org.jspecify.annotations.Nullable;

/** One rank's blocks in one dataset, summed up as they come. */
public final class ClaimBuilder {
    /** More blocks than this stay with the worker, which sends only the tiles that they touch. */
    private static final int COMPACT_BLOCKS = 16;

    private final String path;
    private final Direction direction;
    private final List<Block> blocks = new ArrayList<>(1);
    private final List<Elements> arrays = new ArrayList<>(1);
    private List<Datatype> types = List.of();
    private List<Dims> rowShapes = List.of();
    private long values;
    private long appended;
    private long divisor;
    private boolean lists;
    private @Nullable Boolean join;
    private @Nullable Dims whole;

    public ClaimBuilder(String path, Direction direction) {
        this.path = path;
        this.direction = direction;
    }

    public Offer.Part part() {
        return new Offer.Part(path, direction, blocks, arrays);
    }

    public void add(Selection selection, Data data) {
        boolean reading = direction == Direction.SCATTER;
        long count = data.count();
        if (reading && ((count > 0 && !data.writable()) || selection instanceof Selection.Append)) {
            throw new H5Exception("a read needs a selection with a fixed place, and writable memory");
        }
        if (data.typed()) {
            types = noted(types, data.type(), values, count);
        }
        if (selection instanceof Selection.Append append) {
            if (join != null && join != append.join()) {
                throw new H5Exception("one collective cannot both join and append to a dataset");
            }
            join = append.join();
            if (data.typed()) {
                rowShapes = noted(
                        rowShapes,
                        data.shape().axes() <= 1 ? Dims.SCALAR : data.shape().tail(),
                        appended,
                        count);
            }
            appended += count;
            divisor = Claim.gcd(divisor, count);
        } else if (selection instanceof Selection.All && data.typed()) {
            whole = data.shape();
        }
        Block block = new Block(selection, count);
        lists |= block.list() != null;
        values += count;
        blocks.add(block);
        arrays.add(data.elements());
    }

    public Claim build() {
        return new Claim(
                path,
                direction == Direction.SCATTER,
                types,
                values,
                join == null ? null : new Claim.Rows(join, appended, divisor, rowShapes),
                whole,
                lists || blocks.size() > COMPACT_BLOCKS ? null : blocks);
    }

    /** Empty blocks have a say only while no block has values. */
    private static <T> List<T> noted(List<T> seen, T item, long before, long count) {
        if (seen.isEmpty() || (before == 0 && count > 0)) {
            return List.of(item);
        }
        return (count == 0 && before > 0) || seen.contains(item)
                ? seen
                : Stream.concat(seen.stream(), Stream.of(item)).toList();
    }
}
