package org.h5collective.internal.format.io;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Names;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A new file that is written beside its destination, as {@code .NAME.partial}, and appears with its first commit. */
final class PartialFile extends FileStorage {
    private static final Logger LOG = LoggerFactory.getLogger(PartialFile.class);
    private static final Set<PartialFile> UNPUBLISHED = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> UNPUBLISHED.forEach(PartialFile::discard)));
    }

    private final Path partial;
    private final Path destination;
    private final Object identity;

    /** The lock on the file that is being replaced. */
    private final @Nullable Posix replaced;

    private volatile boolean published;

    private PartialFile(
            String name, Path partial, Path destination, Posix posix, @Nullable Posix replaced, boolean directIo)
            throws IOException {
        super(name, partial, posix, true, directIo);
        this.partial = partial;
        this.destination = destination;
        this.identity = identity(partial);
        this.replaced = replaced;
    }

    static PartialFile create(String name, Path destination, @Nullable Posix replaced, boolean directIo)
            throws IOException {
        Path partial = destination.resolveSibling("." + destination.getFileName() + ".partial");
        if (Files.exists(partial)) {
            // Left by a kill. It is never reused: it may be a second name of a committed file, or open in a stray node.
            try (Posix stale = LocalDisk.lock(name, partial, true)) {
                Files.delete(partial);
            }
        }
        try {
            Files.createFile(partial);
        } catch (FileAlreadyExistsException e) {
            throw LocalDisk.inUse(name);
        } catch (FileSystemException e) {
            throw new IOException(
                    "cannot create a file in " + destination.getParent() + ": "
                            + (e instanceof AccessDeniedException ? "permission denied" : e.getReason()),
                    e);
        }
        Posix posix = LocalDisk.lock(name, partial, true);
        try {
            if (replaced != null) {
                Files.setPosixFilePermissions(partial, Files.getPosixFilePermissions(destination));
            }
            PartialFile file = new PartialFile(name, partial, destination, posix, replaced, directIo);
            UNPUBLISHED.add(file);
            return file;
        } catch (IOException e) {
            try (posix) {
                Files.deleteIfExists(partial);
            }
            throw e;
        }
    }

    static Object identity(Path path) throws IOException {
        return Objects.requireNonNullElse(
                Files.readAttributes(path, BasicFileAttributes.class).fileKey(), path);
    }

    @Override
    public Path location() {
        return published ? destination : partial;
    }

    @Override
    public boolean published() {
        return published;
    }

    @Override
    public synchronized void publish() throws IOException {
        if (!stillOurs()) {
            throw new IOException(partial + " was removed or replaced while the job wrote it");
        }
        if (replaced != null) {
            Files.move(partial, destination, StandardCopyOption.ATOMIC_MOVE);
        } else {
            appearWithoutReplacing();
        }
        published = true;
        UNPUBLISHED.remove(this);
        try (FileChannel folder = FileChannel.open(requireNonNull(destination.getParent()))) {
            folder.force(true);
        }
    }

    private void appearWithoutReplacing() throws IOException {
        try {
            Files.createLink(destination, partial);
        } catch (FileAlreadyExistsException e) {
            throw new IOException("another program created the file while this job wrote it", e);
        } catch (FileSystemException noHardLinks) {
            Files.move(partial, destination);
            return;
        }
        Files.delete(partial);
    }

    private boolean stillOurs() throws IOException {
        return Files.exists(partial) && identity(partial).equals(identity);
    }

    private synchronized void discard() {
        try {
            if (UNPUBLISHED.remove(this) && stillOurs()) {
                Files.delete(partial);
            }
        } catch (IOException e) {
            LOG.warn("cannot remove {}", Names.printable(H5Exception.describe(e)));
        }
    }

    @Override
    public void close() throws IOException {
        if (channel().isOpen()) {
            discard();
            try (replaced) {
                super.close();
            }
        }
    }
}
