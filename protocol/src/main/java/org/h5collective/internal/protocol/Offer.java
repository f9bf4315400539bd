package org.h5collective.internal.protocol;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.h5collective.data.Schema;
import org.h5collective.internal.memory.Direction;
import org.h5collective.internal.memory.Elements;
import org.h5collective.internal.tiling.Analysis;
import org.h5collective.internal.tiling.Block;
import org.h5collective.internal.tiling.Placement;
import org.h5collective.internal.tiling.RunSink;
import org.h5collective.internal.tiling.Tiling;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Selection;
import org.jspecify.annotations.Nullable;

/**
 * The arrays behind one request, on loan to aggregators. After {@link #withdraw} has called back, no thread touches
 * them again, whatever went wrong.
 */
public final class Offer {
    /** The blocks of one claim, and their values. */
    public record Part(String path, Direction direction, List<Block> blocks, List<Elements> values) {}

    private record Placed(Placement placement, Elements[] values) {}

    private final Analysis analysis;
    private final List<Part> parts;
    private final @Nullable Placement[] placements;
    private final @Nullable Placed[] placed;
    private int users;
    private @Nullable Runnable whenFree;

    public Offer(Analysis analysis, List<Part> parts) {
        this.analysis = analysis;
        this.parts = parts;
        this.placements = new Placement[parts.size()];
        this.placed = new Placed[parts.size()];
    }

    public String path(int claim) {
        return parts.get(claim).path;
    }

    public synchronized Placement placement(int claim, Tiling tiling, long firstRow) {
        Placement placement = placements[claim];
        if (placement == null) {
            placement = analysis.place(parts.get(claim).blocks, tiling, firstRow);
            placements[claim] = placement;
        }
        return placement;
    }

    /** Shows the sink the runs of a claim in a tile, with values in the dataset's type. */
    public void visit(Domain.Source source, Datatype type, Tiling tiling, long tile, RunSink sink) {
        Placed claim = borrow(source, type, tiling);
        try {
            claim.placement.runs(tile, block -> claim.values[block], sink);
        } finally {
            giveBack();
        }
    }

    /** See {@link Exchange.Pieces#stored}. Only a box of a source file that lines up with the chunks can serve. */
    @Nullable
    Consumer<ByteBuffer> stored(Domain.Source source, Domain.Target target, long tile) {
        Part part = parts.get(source.claim());
        if (part.blocks.size() != 1 || !(part.values.get(0) instanceof StoredChunks file)) {
            return null;
        }
        Schema schema = target.schema();
        Selection selection = part.blocks.get(0).selection();
        if (!((selection instanceof Selection.All ? Selection.Hyperslab.whole(schema.shape()) : selection)
                        instanceof Selection.Hyperslab box)
                || !box.equals(Selection.box(box.start().values(), box.count().values()))) {
            return null;
        }
        Dims chunks = requireNonNull(schema.chunks());
        long[] origin = target.tiling().origin(tile).values();
        for (int axis = 0; axis < origin.length; axis++) {
            long end = box.start().get(axis) + box.count().get(axis);
            // What pads a source's edge chunk must never come into view.
            if (origin[axis] + chunks.get(axis) > end
                    && end != schema.maxShape().get(axis)) {
                return null;
            }
            origin[axis] -= box.start().get(axis);
        }
        return file.stored(schema, Dims.of(origin), box.count());
    }

    public void withdraw(Runnable then) {
        synchronized (this) {
            whenFree = then;
            users++;
        }
        giveBack();
    }

    private synchronized Placed borrow(Domain.Source source, Datatype type, Tiling tiling) {
        if (whenFree != null) {
            throw new H5Exception("the collective has ended");
        }
        Placed claim = placed[source.claim()];
        if (claim == null) {
            Part part = parts.get(source.claim());
            Elements[] values = new Elements[part.values.size()];
            Arrays.setAll(
                    values,
                    block -> part.blocks.get(block).values() == 0
                            ? part.values.get(block)
                            : part.values.get(block).as(type, part.direction));
            claim = new Placed(placement(source.claim(), tiling, source.firstRow()), values);
            placed[source.claim()] = claim;
        }
        users++;
        return claim;
    }

    private void giveBack() {
        Runnable then;
        synchronized (this) {
            then = --users == 0 ? whenFree : null;
        }
        if (then != null) {
            then.run();
        }
    }
}
