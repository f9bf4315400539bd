package org.h5collective.internal.format.catalog;

import org.h5collective.internal.format.structure.Out;
import org.jspecify.annotations.Nullable;

/** A name in a group. It leads to an object, or to a path, or, with neither, out of the file. */
public final class Link {
    final String name;
    final @Nullable String target;

    @Nullable
    Node node;
    /** Where the loader finds the object. */
    long address = Out.UNDEFINED;
    /** Places in the group's local heap; 0 until the texts are stored. */
    long nameOffset;

    long targetOffset;

    Link(String name, @Nullable Node node, @Nullable String target) {
        this.name = name;
        this.node = node;
        this.target = target;
    }

    public String name() {
        return name;
    }

    public @Nullable Node node() {
        return node;
    }

    /** The path of a soft link. */
    public @Nullable String target() {
        return target;
    }
}
