package org.h5collective.internal.format.catalog;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.h5collective.internal.format.structure.GlobalHeap;

/** The global heap collections that hold attribute values. One is freed with its last value. */
final class HeapCollections {
    private record Use(long size, int values) {}

    private final Allocator space;
    private final Map<Long, Use> uses = new HashMap<>();

    HeapCollections(Allocator space) {
        this.space = space;
    }

    void store(List<Attribute> attributes, Commit commit) {
        GlobalHeap.store(attributes.stream().map(attribute -> attribute.stored).toList(), (collection, objects) -> {
            long address = space.allocate(collection.length);
            uses.put(address, new Use(collection.length, objects));
            commit.write(address, collection);
            return address;
        });
        attributes.forEach(attribute -> attribute.placed = true);
    }

    /** Counts a value that was loaded. */
    void retain(long address, long size) {
        uses.merge(address, new Use(size, 1), (known, one) -> new Use(size, known.values + 1));
    }

    void release(Attribute attribute) {
        attribute.forEachCollection(address -> {
            Use use = uses.remove(address);
            if (use != null && use.values > 1) {
                uses.put(address, new Use(use.size, use.values - 1));
            } else if (use != null) {
                space.free(address, use.size);
            }
        });
    }
}
