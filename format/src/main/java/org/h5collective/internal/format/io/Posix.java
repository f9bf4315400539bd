package org.h5collective.internal.format.io;

import com.sun.jna.LastErrorException;
import com.sun.jna.Native;
import com.sun.jna.Platform;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.FileSystemException;
import java.nio.file.Path;

/** A file descriptor, for the system calls that Java lacks. */
final class Posix implements AutoCloseable {
    private static final int LOCK_SHARED = 1;
    private static final int LOCK_EXCLUSIVE = 2;
    private static final int LOCK_NO_WAIT = 4;
    private static final int WOULD_BLOCK = Platform.isLinux() ? 11 : 35;
    private static final int READ_ONLY = 0;
    private static final int READ_WRITE = 2;
    private static final int PROT_READ = 1;
    private static final int MAP_SHARED = 1;
    private static final int MADV_DONTNEED = 4;
    private static final int START_WRITE_BACK = 2;

    static {
        Native.register(Platform.C_LIBRARY_NAME);
    }

    private static native int open(byte[] path, int flags) throws LastErrorException;

    private static native int close(int descriptor);

    private static native int flock(int descriptor, int operation) throws LastErrorException;

    private static native long mmap(long address, long length, int protection, int flags, int descriptor, long offset)
            throws LastErrorException;

    private static native int munmap(long address, long length);

    private static native int madvise(long address, long length, int advice);

    /** Hints that only Linux has. Their errors show again in the writes and forces that follow. */
    private static final class Linux {
        static {
            Native.register(Platform.C_LIBRARY_NAME);
        }

        static native int sync_file_range(int descriptor, long offset, long length, int flags);

        static native int fallocate(int descriptor, int mode, long offset, long length);
    }

    private final Path path;
    private final int descriptor;

    Posix(Path path, boolean writing) throws IOException {
        this.path = path;
        try {
            this.descriptor = open(
                    (path + "\0").getBytes(Charset.forName(System.getProperty("sun.jnu.encoding"))),
                    writing ? READ_WRITE : READ_ONLY);
        } catch (LastErrorException e) {
            throw failure(e);
        }
    }

    /** Takes the lock that libhdf5 takes, under the same setting. Returns false if someone else holds it. */
    boolean tryLock(boolean exclusive) throws IOException {
        String setting = System.getenv().getOrDefault("HDF5_USE_FILE_LOCKING", "BEST_EFFORT");
        if (setting.equals("FALSE") || setting.equals("0")) {
            return true;
        }
        try {
            flock(descriptor, (exclusive ? LOCK_EXCLUSIVE : LOCK_SHARED) | LOCK_NO_WAIT);
            return true;
        } catch (LastErrorException e) {
            if (e.getErrorCode() != WOULD_BLOCK && (setting.equals("TRUE") || setting.equals("1"))) {
                throw failure(e);
            }
            return e.getErrorCode() != WOULD_BLOCK;
        }
    }

    void startWriteBack(long address, long length) {
        if (Platform.isLinux()) {
            Linux.sync_file_range(descriptor, address, length, START_WRITE_BACK);
        }
    }

    void preallocate(long address, long length) {
        if (Platform.isLinux()) {
            Linux.fallocate(descriptor, 0, address, length);
        }
    }

    long map(long length) throws IOException {
        try {
            return mmap(0, length, PROT_READ, MAP_SHARED, descriptor, 0);
        } catch (LastErrorException e) {
            throw failure(e);
        }
    }

    static void unmap(long address, long length) {
        munmap(address, length);
    }

    /** Takes mapped pages off this process's account. They stay readable. */
    static void forget(long address, long length) {
        madvise(address, length, MADV_DONTNEED);
    }

    @Override
    public void close() {
        close(descriptor);
    }

    private IOException failure(LastErrorException error) {
        return new FileSystemException(
                path.toString(), null, String.valueOf(error.getMessage()).replaceFirst("^\\[\\d+] ", ""));
    }
}
