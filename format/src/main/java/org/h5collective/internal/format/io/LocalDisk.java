package org.h5collective.internal.format.io;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.h5collective.model.Names;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The real file system.
 *
 * <p>The coordinator holds libhdf5's {@code flock}. Other nodes that write hold a record lock, which {@code flock}
 * does not see. If an update finds that lock, a node of an earlier job is still alive and may wake up and write, so
 * the update goes on in a copy of the file.
 */
public record LocalDisk(boolean directIo) implements Disk {
    public static final String EXISTS = "the file exists; open it with rank.replace or rank.update";

    private static final Logger LOG = LoggerFactory.getLogger(LocalDisk.class);
    private static final long WRITERS_BYTE = Long.MAX_VALUE - 1;

    @Override
    public Storage create(Path path, boolean replace) throws IOException {
        Path destination = resolve(path);
        if (!Files.exists(destination)) {
            return PartialFile.create(path.toString(), destination, null, directIo);
        }
        requireFile(destination);
        if (!replace) {
            throw new IOException(EXISTS);
        }
        return holding(
                lock(path.toString(), destination, false),
                old -> PartialFile.create(path.toString(), destination, old, directIo));
    }

    @Override
    public Storage update(Path path) throws IOException {
        Path real = requireFile(path);
        boolean stray = hasStrayWriter(real);
        return holding(
                lock(path.toString(), real, true),
                posix -> stray
                        ? copy(path, real, posix)
                        : new FileStorage(path.toString(), real, posix, true, directIo));
    }

    @Override
    public Storage read(Path path) throws IOException {
        Path real = requireFile(path);
        return holding(
                lock(path.toString(), real, false),
                posix -> new FileStorage(path.toString(), real, posix, false, false));
    }

    @Override
    public Storage attach(Path path, boolean writing) throws IOException {
        FileStorage storage = holding(
                new Posix(requireFile(path), writing),
                posix -> new FileStorage(path.toString(), path, posix, writing, directIo));
        try {
            if (writing && storage.channel().tryLock(WRITERS_BYTE, 1, true) == null) {
                throw inUse(path.toString());
            }
        } catch (OverlappingFileLockException heldByAnotherNodeInThisJvm) {
            return storage;
        } catch (IOException e) {
            storage.close();
            throw e;
        }
        return storage;
    }

    /** The path with links followed, so that the file is replaced and not the link. The file need not exist. */
    public static Path resolve(Path path) throws IOException {
        Path target = path.toAbsolutePath();
        for (int hops = 0; Files.isSymbolicLink(target) && hops < 40; hops++) {
            target = target.resolveSibling(Files.readSymbolicLink(target));
        }
        Path folder = target.getParent();
        return folder == null
                ? target
                : folder.toRealPath().resolve(target.getFileName()).normalize();
    }

    static Posix lock(String name, Path path, boolean exclusive) throws IOException {
        Object identity = PartialFile.identity(path);
        return holding(new Posix(path, exclusive), posix -> {
            if (!posix.tryLock(exclusive) || !PartialFile.identity(path).equals(identity)) {
                throw inUse(name);
            }
            return posix;
        });
    }

    static IOException inUse(String name) {
        return new IOException(
                "another job or program holds the lock on " + Path.of(name).getFileName() + "; close it there first");
    }

    private static Path requireFile(Path path) throws IOException {
        Path real = path.toRealPath();
        if (!Files.isRegularFile(real)) {
            throw new IOException("it is not a regular file");
        }
        return real;
    }

    private static boolean hasStrayWriter(Path path) throws IOException {
        try (FileChannel probe = FileChannel.open(path, StandardOpenOption.WRITE)) {
            try (FileLock lock = probe.tryLock(WRITERS_BYTE, 1, false)) {
                return lock == null;
            } catch (OverlappingFileLockException e) {
                return true;
            } catch (IOException noRecordLocks) {
                // Then no other node could attach either.
                return false;
            }
        }
    }

    private Storage copy(Path path, Path real, Posix locked) throws IOException {
        LOG.warn(
                "{}: a node of an earlier job can still write to this file, so the update goes on in a copy",
                Names.printable(path.toString()));
        PartialFile copy = PartialFile.create(path.toString(), real, locked, directIo);
        try (FileChannel original = FileChannel.open(real)) {
            for (long done = 0; done < original.size(); ) {
                done += original.transferTo(done, original.size() - done, copy.channel());
            }
            return copy;
        } catch (IOException e) {
            copy.close();
            throw e;
        }
    }

    private interface Opener<T> {
        T open(Posix posix) throws IOException;
    }

    /** Hands the descriptor to a new owner, or closes it. */
    private static <T> T holding(Posix posix, Opener<T> opener) throws IOException {
        try {
            return opener.open(posix);
        } catch (IOException | RuntimeException e) {
            posix.close();
            throw e;
        }
    }
}
