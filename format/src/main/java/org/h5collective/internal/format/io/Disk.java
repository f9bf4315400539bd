package org.h5collective.internal.format.io;

import java.io.IOException;
import java.nio.file.Path;

/** Opens files. Tests put a simulated one in its place. */
public interface Disk {
    /** A new, locked file that appears at the path when it is published. */
    Storage create(Path path, boolean replace) throws IOException;

    /** An existing file, locked against all others. */
    Storage update(Path path) throws IOException;

    /** An existing file, locked against writers. */
    Storage read(Path path) throws IOException;

    /** A file that the coordinator holds open on another node. */
    Storage attach(Path path, boolean writing) throws IOException;
}
