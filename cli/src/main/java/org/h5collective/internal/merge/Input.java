package org.h5collective.internal.merge;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.h5collective.data.Data;
import org.h5collective.data.Schema;
import org.h5collective.data.Value;
import org.h5collective.internal.format.catalog.Catalog;
import org.h5collective.internal.format.catalog.Dataset;
import org.h5collective.internal.format.catalog.Edit;
import org.h5collective.internal.format.source.DecodedChunks;
import org.h5collective.internal.format.source.Hdf5Source;
import org.h5collective.internal.format.source.Npy;

/** One file to be merged. A .npy file is seen as an HDF5 file with one dataset. */
record Input(int number, Path path, Catalog catalog, Function<Dataset, Data> values, boolean npy) {
    static Input open(int number, Path path, String npyDataset, DecodedChunks decoded) {
        try {
            if (!Npy.looksLike(path)) {
                Hdf5Source source = new Hdf5Source(path, decoded);
                return new Input(number, path, source.catalog(), source::values, false);
            }
            Data data = Npy.open(path);
            Catalog catalog = Catalog.empty();
            new Edit(catalog)
                    .dataset(
                            npyDataset,
                            new Schema(
                                    data.type(), data.shape(), data.shape(), null, List.of(), Value.zero(data.type())));
            return new Input(number, path, catalog, dataset -> data, true);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
