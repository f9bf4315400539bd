package org.h5collective.internal.tiling;

import java.util.List;
import java.util.function.IntFunction;
import org.h5collective.internal.memory.Elements;

/** Where all blocks of one rank lie in one dataset. Immutable. */
public interface Placement {
    Footprint footprint();

    /** Passes on the runs in a tile, block after block. */
    void runs(long tile, IntFunction<Elements> values, RunSink sink);

    static Placement of(List<Pattern> blocks) {
        Touches touches = Touches.of(blocks);
        Groups groups = touches.byTile();
        return new Many(blocks, groups, touches.owners(groups), touches.footprint(groups));
    }

    /** A single block needs no index. */
    record One(Pattern block) implements Placement {
        @Override
        public Footprint footprint() {
            if (block instanceof RangePattern range) {
                return range.footprint();
            }
            Touches touches = Touches.of(List.of(block));
            return touches.footprint(touches.byTile());
        }

        @Override
        public void runs(long tile, IntFunction<Elements> values, RunSink sink) {
            block.runs(tile, values.apply(0), sink);
        }
    }

    /** Blocks, with an index that holds those of each tile. */
    record Many(List<Pattern> blocks, Groups groups, int[] owners, Footprint footprint) implements Placement {
        @Override
        public void runs(long tile, IntFunction<Elements> values, RunSink sink) {
            int group = groups.find(tile);
            if (group < 0) {
                return;
            }
            int previous = -1;
            for (int i = groups.starts()[group]; i < groups.starts()[group + 1]; i++) {
                int block = owners[i];
                if (block != previous) {
                    blocks.get(block).runs(tile, values.apply(block), sink);
                }
                previous = block;
            }
        }
    }
}
