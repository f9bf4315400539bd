package org.h5collective.internal.plan;

import java.util.List;
import org.h5collective.internal.format.catalog.Chunk;
import org.h5collective.internal.protocol.Domain;
import org.jspecify.annotations.Nullable;

/**
 * What must be done with one tile, and on which node.
 *
 * @param stored the chunk in the file, if the tile comes from there
 */
public record TileWork(
        Domain.Target target,
        long tile,
        int node,
        Domain.Base base,
        @Nullable Chunk stored,
        Domain.Fate fate,
        long slot,
        List<Domain.Source> sources) {
    long bytes() {
        return (long) target.tiling().length(tile) * target.schema().type().size();
    }

    Domain.Task task(int number) {
        return stored == null
                ? new Domain.Task(number, tile, base, 0, 0, 0, fate, slot, sources)
                : new Domain.Task(
                        number, tile, base, stored.address(), stored.size(), stored.mask(), fate, slot, sources);
    }
}
