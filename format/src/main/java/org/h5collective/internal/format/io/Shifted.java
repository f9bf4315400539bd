package org.h5collective.internal.format.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** The part of a file that follows its user block. */
public final class Shifted extends ReadOnlyStorage {
    private final Storage file;
    private final long base;

    private Shifted(Storage file, long base) {
        this.file = file;
        this.base = base;
    }

    public static Storage by(Storage file, long base) {
        return base == 0 ? file : new Shifted(file, base);
    }

    @Override
    public String name() {
        return file.name();
    }

    @Override
    public Path location() {
        return file.location();
    }

    @Override
    public int readSome(ByteBuffer into, long address) throws IOException {
        return file.readSome(into, base + address);
    }

    @Override
    public long size() throws IOException {
        return file.size() - base;
    }
}
