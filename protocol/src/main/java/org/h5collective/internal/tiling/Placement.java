package org.h5collective.internal.tiling;

import java.util.List;
import java.util.function.IntFunction;
import org.h5collective.internal.memory.Elements;
import org.jspecify.annotations.Nullable;

/** Where all blocks of one rank lie in one dataset. Immutable. */
public final class Placement {
    private final List<Pattern> patterns;
    /** For each tile, its blocks; null if there is only one block, and that a range. */
    private final @Nullable Groups groups;

    private final int[] owners;
    private final Footprint footprint;

    public Placement(List<Pattern> patterns) {
        this.patterns = patterns;
        if (patterns.size() == 1 && patterns.get(0) instanceof RangePattern range) {
            this.groups = null;
            this.owners = new int[0];
            this.footprint = range.footprint();
            return;
        }
        Touches touches = new Touches();
        for (int block = 0; block < patterns.size(); block++) {
            int owner = block;
            patterns.get(block).footprint((tile, elements) -> touches.add(tile, elements, owner));
        }
        this.groups = touches.byTile();
        this.owners = touches.owners(groups);
        this.footprint = touches.footprint(groups);
    }

    public Footprint footprint() {
        return footprint;
    }

    /** Passes on the runs in a tile, block after block. */
    public void runs(long tile, IntFunction<Elements> values, RunSink sink) {
        if (groups == null) {
            patterns.get(0).runs(tile, values.apply(0), sink);
            return;
        }
        int group = groups.find(tile);
        if (group < 0) {
            return;
        }
        int previous = -1;
        for (int i = groups.starts()[group]; i < groups.starts()[group + 1]; i++) {
            int block = owners[i];
            if (block != previous) {
                patterns.get(block).runs(tile, values.apply(block), sink);
            }
            previous = block;
        }
    }
}
