package org.h5collective.internal.protocol;

import java.util.Arrays;
import java.util.List;
import org.h5collective.internal.memory.Direction;
import org.h5collective.internal.memory.Elements;
import org.h5collective.internal.tiling.Analysis;
import org.h5collective.internal.tiling.Block;
import org.h5collective.internal.tiling.Placement;
import org.h5collective.internal.tiling.RunSink;
import org.h5collective.internal.tiling.Tiling;
import org.h5collective.model.Datatype;
import org.h5collective.model.H5Exception;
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

    public String path(int claim) { return parts.get(claim).path; }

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

    public void withdraw(Runnable then) {
        synchronized (this) {
            whenFree = then;
            users++;
        }
        giveBack();
    }

    private synchronized Placed borrow(Domain.Source source, Datatype type, Tiling tiling) {
        if (whenFree != null) { throw new H5Exception("the collective has ended"); }
        Placed claim = placed[source.claim()];
        if (claim == null) {
            Part part = parts.get(source.claim());
            Elements[] values = new Elements[part.values.size()];
            Arrays.setAll(values, block -> part.blocks.get(block).values() == 0 ? part.values.get(block) : part.values.get(block).as(type, part.direction));
            claim = new Placed(placement(source.claim(), tiling, source.firstRow()), values);
            placed[source.claim()] = claim;
        }
        users++;
        return claim;
    }

    private void giveBack() {
        Runnable then;
        synchronized (this) { then = --users == 0 ? whenFree : null; }
        if (then != null) { then.run(); }
    }
}
