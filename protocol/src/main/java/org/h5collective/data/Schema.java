package org.h5collective.data;

import java.util.List;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.Filter;
import org.jspecify.annotations.Nullable;

/**
 * A dataset as it is, with nothing left open.
 *
 * @param chunks null if the dataset is contiguous
 */
public record Schema(
        Datatype type, Dims shape, Dims maxShape, @Nullable Dims chunks, List<Filter> filters, Value fill) {
    public static final int MAX_CHUNK_BYTES = 1 << 30;

    public Schema withShape(Dims other) {
        return new Schema(type, other, chunks == null ? other : maxShape, chunks, filters, fill);
    }

    /** The size of all elements, before filters. */
    public long bytes() {
        return shape.elements() * type.size();
    }
}
