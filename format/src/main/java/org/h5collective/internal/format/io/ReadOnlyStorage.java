package org.h5collective.internal.format.io;

import java.io.IOException;
import java.nio.ByteBuffer;

/** A view of a file that is only read, and holds nothing that must be closed. */
abstract class ReadOnlyStorage implements Storage {
    @Override
    public int writeSome(ByteBuffer from, long address) throws IOException {
        throw readOnly();
    }

    @Override
    public void resize(long size) throws IOException {
        throw readOnly();
    }

    @Override
    public void force() throws IOException {
        throw readOnly();
    }

    @Override
    public boolean published() {
        return true;
    }

    @Override
    public void publish() throws IOException {
        throw readOnly();
    }

    @Override
    public void close() {}

    private IOException readOnly() {
        return new IOException(name() + " is open for reading only");
    }
}
