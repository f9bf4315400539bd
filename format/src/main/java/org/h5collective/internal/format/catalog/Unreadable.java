package org.h5collective.internal.format.catalog;

import org.h5collective.internal.format.structure.ObjectHeader;

/** An object that cannot be decoded. It fails only those who ask for it; its file is never updated. */
public final class Unreadable extends Node {
    private final String reason;

    Unreadable(Catalog catalog, String reason) {
        super(catalog);
        this.reason = reason;
    }

    public String reason() {
        return reason;
    }

    @Override
    public String kind() {
        return "unreadable object";
    }

    @Override
    void describe(ObjectHeader.Builder header) {
        throw new IllegalStateException(reason);
    }
}
