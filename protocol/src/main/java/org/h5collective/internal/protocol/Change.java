package org.h5collective.internal.protocol;

import org.h5collective.data.DatasetSpec;
import org.h5collective.data.Value;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.jspecify.annotations.Nullable;

/** A rank's word on the structure of a file. A collective applies the kinds in the order in which they stand here. */
public sealed interface Change {
    String path();

    record Delete(String path) implements Change {}

    record MakeGroup(String path) implements Change {}

    record Declare(String path, DatasetSpec spec) implements Change {}

    /** A datatype stored under a name, as netCDF's own types are. */
    record NameType(String path, Datatype type) implements Change {}

    record MakeLink(String path, String target, boolean hard) implements Change {}

    /** Attaches a dimension scale to an axis. */
    record AttachScale(String path, int axis, String scale) implements Change {}

    record Resize(String path, Dims shape) implements Change {}

    /** Sets an attribute or, with no value, removes it. */
    record SetAttribute(String path, String name, @Nullable Value value) implements Change {}
}
