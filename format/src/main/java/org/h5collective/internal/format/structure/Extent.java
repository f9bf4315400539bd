package org.h5collective.internal.format.structure;

/** A range of a file. */
public record Extent(long address, long size) {
    public long end() {
        return address + size;
    }
}
