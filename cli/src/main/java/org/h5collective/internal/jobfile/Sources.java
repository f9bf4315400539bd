package org.h5collective.internal.jobfile;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.h5collective.data.Data;
import org.h5collective.internal.format.source.DecodedChunks;
import org.h5collective.internal.format.source.Hdf5Source;
import org.h5collective.internal.format.source.Npy;
import org.h5collective.model.H5Exception;

/** The files that a job takes values from, each opened once. */
final class Sources {
    private final Path jobFile;
    private final Path output;
    private final DecodedChunks decoded;
    private final Map<String, Data> opened = new HashMap<>();
    private final Map<Path, Hdf5Source> files = new HashMap<>();

    Sources(Path jobFile, Path output, DecodedChunks decoded) {
        this.jobFile = jobFile;
        this.output = output;
        this.decoded = decoded;
    }

    /** Opens {@code FILE.npy} or {@code FILE:/dataset}, relative to the job file. */
    Data open(String name) {
        return opened.computeIfAbsent(name, this::load);
    }

    private Data load(String name) {
        int colon = Files.exists(jobFile.resolveSibling(name)) ? -1 : name.indexOf(":/");
        Path path = jobFile.resolveSibling(colon < 0 ? name : name.substring(0, colon));
        try {
            if (Files.exists(output) && Files.isSameFile(path, output)) {
                throw new H5Exception("the output cannot be a source too");
            }
            if (colon < 0) {
                return Npy.open(path);
            }
            Hdf5Source file = files.containsKey(path) ? files.get(path) : new Hdf5Source(path, decoded);
            files.put(path, file);
            return file.values(name.substring(colon + 1));
        } catch (IOException | RuntimeException e) {
            throw H5Exception.in(path, e);
        }
    }
}
