package org.h5collective.internal.format.catalog;

import org.h5collective.internal.format.structure.DatatypeMessage;
import org.h5collective.internal.format.structure.ObjectHeader;
import org.h5collective.model.Datatype;

/** A datatype that is stored under a name. */
public final class NamedType extends Node {
    private final Datatype type;

    NamedType(Catalog catalog, Datatype type) {
        super(catalog);
        this.type = type;
    }

    public Datatype type() {
        return type;
    }

    @Override
    public String kind() {
        return "named type";
    }

    @Override
    void describe(ObjectHeader.Builder header) {
        header.add(ObjectHeader.DATATYPE, DatatypeMessage.encode(type));
    }
}
