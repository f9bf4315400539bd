package org.h5collective.internal.coordinator;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.Map;
import org.h5collective.data.ObjectInfo;
import org.h5collective.internal.aggregator.NodeFiles;
import org.h5collective.internal.format.catalog.Catalog;
import org.h5collective.internal.format.catalog.Dataset;
import org.h5collective.internal.format.catalog.Group;
import org.h5collective.internal.format.catalog.Link;
import org.h5collective.internal.format.catalog.Node;
import org.h5collective.internal.format.catalog.Scales;
import org.h5collective.internal.format.io.Storage;
import org.h5collective.internal.plan.Contents;
import org.h5collective.internal.protocol.FileId;
import org.h5collective.internal.protocol.Request;
import org.h5collective.internal.protocol.ToNode;
import org.h5collective.internal.settle.Guesses;
import org.h5collective.model.Access;
import org.jspecify.annotations.Nullable;

/** A file that the coordinator has opened and locked, with all that it knows of it. */
record HeldFile(Storage storage, Access mode, Catalog catalog, Contents contents, Guesses guesses) {
    private static final int PROOF_BYTES = 16;
    private static final SecureRandom RANDOM = new SecureRandom();

    static HeldFile open(Request.Open request, Services services, long[] cacheRoom) throws IOException {
        Path path = Path.of(request.path());
        Access mode = request.mode();
        Storage storage = switch (mode) {
            case CREATE, REPLACE -> services.disk().create(path, mode == Access.REPLACE);
            case UPDATE -> services.disk().update(path);
            case READ -> services.disk().read(path);
        };
        try {
            Catalog catalog = mode == Access.READ
                    ? Catalog.read(storage)
                    : mode == Access.UPDATE ? Catalog.update(storage) : Catalog.empty();
            return new HeldFile(
                    storage,
                    mode,
                    catalog,
                    new Contents(services.settings(), catalog.space(), cacheRoom),
                    new Guesses());
        } catch (IOException | RuntimeException | Error e) {
            storage.close();
            throw e;
        }
    }

    boolean writing() {
        return mode != Access.READ;
    }

    /** What lets other nodes prove that they see this file, or null if they must not write to it. */
    ToNode.@Nullable Attach invitation(FileId id) throws IOException {
        byte[] proof = new byte[PROOF_BYTES];
        String location = storage.location().toString();
        if (!writing()) {
            storage.read(ByteBuffer.wrap(proof), catalog.base());
            return new ToNode.Attach(
                    id, location, false, catalog.base(), catalog.base(), proof, NodeFiles.stamp(storage));
        }
        if (!storage.coherent()) {
            return null;
        }
        RANDOM.nextBytes(proof);
        long address = catalog.space().allocate(PROOF_BYTES);
        storage.write(ByteBuffer.wrap(proof), address);
        // Nothing else is written until all nodes have looked.
        catalog.space().free(address, PROOF_BYTES);
        return new ToNode.Attach(id, location, true, 0, address, proof, "");
    }

    @Nullable
    ObjectInfo describe(String path) {
        Node node = catalog.find(path);
        return node == null
                ? null
                : new ObjectInfo(
                        path,
                        node instanceof Dataset dataset ? dataset.schema() : null,
                        node instanceof Group group
                                ? group.links().stream().map(Link::name).toList()
                                : List.of(),
                        node.attributes(),
                        Map.copyOf(node.unreadableAttributes()),
                        node instanceof Dataset dataset ? Scales.names(dataset) : List.of());
    }
}
