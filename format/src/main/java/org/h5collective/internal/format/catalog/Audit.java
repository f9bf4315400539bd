package org.h5collective.internal.format.catalog;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.h5collective.internal.format.io.Storage;
import org.h5collective.internal.format.structure.Extent;
import org.h5collective.internal.format.structure.GlobalHeap;
import org.h5collective.internal.format.structure.In;
import org.h5collective.internal.memory.Memory;
import org.h5collective.model.H5Exception;

/**
 * Prepares a loaded file for an update. Free space is whatever no structure uses, so it needs no record of its own
 * that a crash or another program could leave stale.
 */
final class Audit {
    private static final int SCANNED_AT_ONCE = 1 << 20;
    private static final int COLLECTION = 'G' | 'C' << 8 | 'O' << 16 | 'L' << 24;

    private final Storage storage;
    private final Catalog catalog;
    private final List<Extent> used = new ArrayList<>();
    private final Writes repairs = new Writes();

    Audit(Storage storage, Catalog catalog) {
        this.storage = storage;
        this.catalog = catalog;
    }

    void used(long address, long size) {
        if (size > 0) {
            used.add(new Extent(address, size));
        }
    }

    void repair(long address, byte[] bytes) {
        repairs.add(address, bytes);
    }

    void run(Loader loader) throws IOException {
        if (loader.obstacle != null) {
            throw new H5Exception("it cannot be updated in place because of " + loader.obstacle
                    + "; copy it with `h5collective merge` and update the copy");
        }
        used(0, loader.superblock.size());
        boolean heapValues = loader.nodes.values().stream()
                .anyMatch(node ->
                        node instanceof Dataset dataset && dataset.schema.type().variable());
        Map<Long, Long> collections = new HashMap<>();
        List<Node> foreign = new ArrayList<>();
        for (Node node : loader.nodes.values()) {
            used.addAll(node.header);
            if (!node.audit(storage, this)) {
                foreign.add(node);
            }
            Stream.concat(
                            node.attributes.values().stream(),
                            node instanceof Dataset dataset ? dataset.references.values().stream() : Stream.empty())
                    .forEach(attribute -> attribute.forEachCollection(address -> {
                        long size = collections.computeIfAbsent(address, loader.heap::size);
                        // A collection that may also hold the elements of a dataset is never freed.
                        if (!heapValues) {
                            catalog.collections.retain(address, size);
                        }
                    }));
        }
        collections.forEach(this::used);
        for (Extent gap : gaps(loader.superblock.end())) {
            for (Extent hole : heapValues ? withoutCollections(gap) : List.of(gap)) {
                // Structures of the newer format lie somewhere in the gaps, until a commit has replaced them.
                if (loader.converted.isEmpty()) {
                    catalog.space().release(hole.address(), hole.size());
                } else {
                    catalog.space().free(hole.address(), hole.size());
                }
            }
        }
        for (Node node : foreign) {
            if (node instanceof Group group) {
                group.links.touchAll();
            } else {
                ((Dataset) node).chunks.touchAll();
            }
            node.touch();
        }
        loader.converted.forEach(Node::touch);
        // What a killed job left unforced must be durable before anything builds on it, and its junk must go.
        repairs.flush(storage);
        storage.force();
        if (storage.size() > loader.superblock.end()) {
            storage.resize(loader.superblock.end());
        }
    }

    private List<Extent> gaps(long end) {
        used.add(new Extent(end, 0));
        used.sort(Comparator.comparingLong(Extent::address));
        List<Extent> gaps = new ArrayList<>();
        long at = 0;
        for (Extent extent : used) {
            if (extent.address() < at || extent.end() > end) {
                throw In.damaged("two structures overlap at byte " + extent.address());
            }
            if (extent.address() > at) {
                gaps.add(new Extent(at, extent.address() - at));
            }
            at = extent.end();
        }
        return gaps;
    }

    /** Only the elements of datasets point to some collections, so all that looks like one is left alone. */
    private List<Extent> withoutCollections(Extent gap) {
        List<Extent> holes = new ArrayList<>();
        long from = gap.address();
        long last = gap.end() - GlobalHeap.MIN_SIZE;
        for (long start = gap.address(); start <= last; start += SCANNED_AT_ONCE) {
            int length = (int) Math.min(SCANNED_AT_ONCE, last - start + 1);
            Memory bytes = Memory.ofArray(In.read(storage, start, length + 16L).bytes(length + 16L));
            for (int i = 0; i < length; i++) {
                long at = start + i;
                if (bytes.getInt(i) == COLLECTION
                        && bytes.getLong(i + 8L) > 0
                        && bytes.getLong(i + 8L) <= gap.end() - at) {
                    if (at > from) {
                        holes.add(new Extent(from, at - from));
                    }
                    from = Math.max(from, at + bytes.getLong(i + 8L));
                }
            }
        }
        holes.add(new Extent(from, gap.end() - from));
        return holes;
    }
}
