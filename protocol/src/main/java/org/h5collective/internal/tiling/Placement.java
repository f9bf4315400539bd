package org.h5collective.internal.tiling;

import java.util.List;
import java.util.function.IntFunction;
import org.h5collective.internal.memory.Elements;

/** Where all blocks of one rank lie in one dataset. Immutable. */
public final class Placement {
    private final List<Pattern> patterns;
    private final Touches touches = new Touches();
    private final Groups groups;
    private final Footprint footprint;

    public Placement(List<Pattern> patterns) {
        this.patterns = patterns;
        for (int block = 0; block < patterns.size(); block++) {
            int owner = block;
            patterns.get(block).footprint((tile, elements) -> touches.add(tile, elements, owner));
        }
        this.groups = touches.byTile();
        this.footprint = touches.footprint(groups);
    }

    public Footprint footprint() {
        return footprint;
    }

    /** Passes on the runs in a tile, block after block. */
    public void runs(long tile, IntFunction<Elements> values, RunSink sink) {
        int group = groups.find(tile);
        if (group < 0) {
            return;
        }
        int previous = -1;
        for (int i = groups.starts()[group]; i < groups.starts()[group + 1]; i++) {
            int block = touches.owner(groups.order()[i]);
            if (block != previous) {
                patterns.get(block).runs(tile, values.apply(block), sink);
            }
            previous = block;
        }
    }
}
