package org.h5collective.internal.format.source;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.h5collective.data.Data;
import org.h5collective.data.Schema;
import org.h5collective.internal.format.catalog.Catalog;
import org.h5collective.internal.format.catalog.Dataset;
import org.h5collective.internal.format.filter.Pipeline;
import org.h5collective.internal.format.io.MappedElements;
import org.h5collective.internal.format.io.MappedStorage;
import org.h5collective.internal.format.io.Shifted;
import org.h5collective.internal.format.io.Storage;
import org.h5collective.internal.format.structure.GlobalHeap;
import org.h5collective.internal.memory.Elements;
import org.h5collective.internal.memory.Heap;
import org.h5collective.internal.memory.Strided;
import org.h5collective.model.H5Exception;

/** An HDF5 file whose datasets are read as sources. */
public final class Hdf5Source {
    private final Storage storage;
    private final Catalog catalog;
    private final DecodedChunks decoded;
    private final Heap heap;

    /** @param decoded shared by all sources of a job, so that their number does not matter to its memory */
    public Hdf5Source(Path path, DecodedChunks decoded) throws IOException {
        Storage file = new MappedStorage(path);
        this.catalog = Catalog.read(file);
        this.storage = Shifted.by(file, catalog.base());
        this.decoded = decoded;
        this.heap = new Heap((collection, object, bytes) -> decoded.get(
                        List.of(storage, collection),
                        GlobalHeap.class,
                        () -> new GlobalHeap(storage),
                        reader -> reader.size(collection))
                .read(collection, object, bytes));
    }

    public Catalog catalog() {
        return catalog;
    }

    public Data values(String path) {
        if (!(catalog.find(path) instanceof Dataset dataset)) {
            throw new H5Exception("it has no dataset " + path);
        }
        return values(dataset);
    }

    public Data values(Dataset dataset) {
        Schema schema = dataset.schema();
        Pipeline.requireSupported(schema.filters(), false);
        long count = schema.shape().elements();
        Elements values = schema.chunks() != null
                ? new ChunkedElements(storage, dataset, heap, decoded)
                : dataset.data() < 0
                        ? Strided.of(schema.fill().flat(), 0, new long[] {count}, new long[] {0})
                        : new MappedElements(
                                storage.location(), catalog.base() + dataset.data(), count, schema.type(), heap);
        return Data.streamed(values, schema.shape());
    }
}
