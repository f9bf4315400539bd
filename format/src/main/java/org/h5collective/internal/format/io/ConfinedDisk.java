package org.h5collective.internal.format.io;

import java.io.IOException;
import java.nio.file.Path;

/** A disk on which only files under one folder may be written, whatever links lead out of it. */
public record ConfinedDisk(Disk disk, Path folder) implements Disk {
    @Override
    public Storage create(Path path, boolean replace) throws IOException {
        return disk.create(inside(path), replace);
    }

    @Override
    public Storage update(Path path) throws IOException {
        return disk.update(inside(path));
    }

    @Override
    public Storage read(Path path) throws IOException {
        return disk.read(path);
    }

    @Override
    public Storage attach(Path path, boolean writing) throws IOException {
        return disk.attach(writing ? inside(path) : path, writing);
    }

    private Path inside(Path path) throws IOException {
        Path real = LocalDisk.resolve(path);
        if (!real.startsWith(folder.toRealPath())) {
            throw new IOException(
                    "this node writes only under " + folder.toRealPath() + "; set h5collective.cluster.folder");
        }
        return real;
    }
}
