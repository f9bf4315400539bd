package org.h5collective.internal.tiling;

import org.h5collective.model.Selection;
import org.jspecify.annotations.Nullable;

/** A selection and the number of values that come with it. */
public record Block(Selection selection, long values) {
    /** The list of points or runs in this block, if it has one. Lists are too long to send to the coordinator. */
    public @Nullable Selection list() {
        Selection inner = selection instanceof Selection.Frame frame ? frame.inner() : selection;
        return inner instanceof Selection.Points || inner instanceof Selection.Runs ? inner : null;
    }
}
