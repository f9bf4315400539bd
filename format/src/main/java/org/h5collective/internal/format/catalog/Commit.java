package org.h5collective.internal.format.catalog;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.h5collective.internal.format.io.Storage;
import org.h5collective.internal.format.structure.Extent;
import org.h5collective.internal.format.structure.Out;
import org.h5collective.internal.format.structure.Superblock;
import org.h5collective.internal.protocol.Request;
import org.h5collective.model.H5Exception;

/**
 * One commit. Until the superblock is written, only space that the last commit does not use is touched:
 *
 * <ol>
 *   <li>changed metadata goes to free space, and is forced with the data;
 *   <li>the superblock, which fits a sector, is written and forced;
 *   <li>the sibling pointers of unchanged B-tree pages are mended and forced, before the pages that they pointed to
 *       can be overwritten. No reader follows them, but libhdf5 writes through them.
 * </ol>
 */
final class Commit {
    private final Catalog catalog;
    private final Writes writes = new Writes();
    private final Writes patches = new Writes();
    private final List<Runnable> encoders = new ArrayList<>();

    Commit(Catalog catalog) {
        this.catalog = catalog;
    }

    void write(long address, byte[] bytes) {
        writes.add(address, bytes);
    }

    /** Writes bytes that can be encoded only when all objects have their addresses. */
    void later(long address, Supplier<byte[]> encoder) {
        encoders.add(() -> write(address, encoder.get()));
    }

    void patch(long address, long pointer) {
        patches.add(address, new Out(8).u64(pointer).toBytes());
    }

    void run(Storage storage) throws IOException {
        encode();
        boolean changed = !writes.isEmpty();
        long end = catalog.space().end();
        writes.flush(storage);
        if (storage.size() != end) {
            storage.resize(end);
        }
        if (storage.published()) {
            storage.force();
        }
        try {
            if (changed) {
                storage.write(ByteBuffer.wrap(Superblock.encode(end, catalog.root().address)), 0);
            }
            if (changed || !storage.published()) {
                storage.force();
            }
            if (!storage.published()) {
                storage.publish();
            }
            if (!patches.isEmpty()) {
                patches.flush(storage);
                storage.force();
            }
        } catch (IOException e) {
            throw storage.published()
                    ? new IOException(H5Exception.describe(e) + "; " + Request.Commit.UNKNOWN_OUTCOME, e)
                    : e;
        }
        catalog.space().committed();
    }

    private void encode() {
        List<Node> nodes = catalog.changed.stream().filter(Node::linked).toList();
        catalog.changed.forEach(node -> node.changed = false);
        catalog.changed.clear();
        List<Node> unfinished = new ArrayList<>();
        for (Node node : nodes) {
            node.place(this);
            node.freeHeader();
            Map<String, Attribute> attributes = node.allAttributes();
            byte[] header = node.encode(attributes);
            node.address = catalog.space().allocate(header.length);
            node.header = List.of(new Extent(node.address, header.length));
            if (node.referrers().isEmpty()
                    && (attributes.isEmpty() || attributes.values().stream().allMatch(attribute -> attribute.placed))) {
                write(node.address, header);
            } else {
                unfinished.add(node);
            }
        }
        // These headers have their size, but hold addresses that were not known yet.
        List<Attribute> unplaced = new ArrayList<>();
        for (Node node : unfinished) {
            Map<String, Attribute> attributes = node.allAttributes();
            attributes.values().stream().filter(attribute -> !attribute.placed).forEach(unplaced::add);
            later(node.address, () -> node.encode(attributes));
        }
        catalog.collections.store(unplaced, this);
        encoders.forEach(Runnable::run);
    }
}
