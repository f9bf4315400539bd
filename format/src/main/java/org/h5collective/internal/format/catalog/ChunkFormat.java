package org.h5collective.internal.format.catalog;

import java.util.Arrays;
import org.h5collective.internal.format.structure.In;
import org.h5collective.internal.format.structure.Out;
import org.h5collective.model.Dims;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a chunk index.
 *
 * <pre>stored size (4) | filter mask (4) | origin (8 each) | 0 (8) | address (8)</pre>
 */
final class ChunkFormat extends PageFormat<Dims, Chunk> {
    private final int axes;
    private final int elementSize;

    ChunkFormat(int axes, int elementSize) {
        super(false, 16 + 8 * axes);
        this.axes = axes;
        this.elementSize = elementSize;
    }

    @Override
    Dims key(Chunk chunk) {
        return chunk.origin();
    }

    @Override
    int compare(Dims one, Dims other) {
        return one.compareTo(other);
    }

    @Override
    void boundary(Out out, @Nullable Chunk before, @Nullable Chunk after) {
        Chunk near = after != null ? after : before;
        // Past the last chunk stands its origin, one element further in the extra axis.
        origin(out.u64(0), near == null ? Dims.filled(axes, 0) : near.origin()).u64(after != null ? 0 : elementSize);
    }

    @Override
    void encode(Out out, Chunk chunk) {
        origin(out.u32(chunk.size()).u32(chunk.mask()), chunk.origin()).u64(0).u64(chunk.address());
    }

    @Override
    Chunk decode(In in) {
        int size = in.size();
        int mask = (int) in.u32();
        long[] origin = new long[axes];
        Arrays.setAll(origin, axis -> in.u64());
        return new Chunk(Dims.of(origin), in.skip(8).u64(), size, mask);
    }

    private Out origin(Out out, Dims origin) {
        for (int axis = 0; axis < axes; axis++) {
            out.u64(origin.get(axis));
        }
        return out;
    }
}
