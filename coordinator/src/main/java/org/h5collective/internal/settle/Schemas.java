package org.h5collective.internal.settle;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.h5collective.data.DatasetSpec;
import org.h5collective.data.Schema;
import org.h5collective.data.Value;
import org.h5collective.internal.format.catalog.Allocator;
import org.h5collective.internal.format.filter.Pipeline;
import org.h5collective.internal.format.structure.FilterPipelineMessage;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.Filter;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;

/** Completes and checks what was declared about a dataset. */
final class Schemas {
    private static final long CHUNK_BYTES = 1 << 20;
    /** Smaller, because each commit rewrites the chunks at the growing edge. Unfiltered, even one row takes a whole chunk, so they get a quarter. */
    private static final long GROWING_CHUNK_BYTES = 256 << 10;

    private Schemas() {}

    static Schema of(DatasetSpec spec, Datatype type) {
        Dims shape = spec.shape();
        Dims maxShape = Objects.requireNonNullElse(spec.maxShape(), shape);
        List<Filter> filters = Objects.requireNonNullElse(spec.filters(), List.of());
        requireShape(shape, maxShape, type);
        if (type.contains(part -> part instanceof Datatype.Reference
                || (part instanceof Datatype.Sequence list && list.base().variable()))) {
            throw new H5Exception("a dataset cannot have the type " + type);
        }
        if (filters.size() > FilterPipelineMessage.MAX_FILTERS) {
            throw new H5Exception("a dataset has at most " + FilterPipelineMessage.MAX_FILTERS + " filters");
        }
        Pipeline.requireSupported(filters, true);
        Dims chunks = spec.chunks();
        if (chunks != null || !filters.isEmpty() || spec.maxShape() != null) {
            if (shape.axes() == 0) {
                throw new H5Exception("a scalar cannot have chunks, filters or a maximum shape");
            }
            chunks = chunks != null
                    ? chunks
                    : chunksFor(
                            shape,
                            maxShape,
                            type.size(),
                            filters.isEmpty() ? GROWING_CHUNK_BYTES / 4 : GROWING_CHUNK_BYTES);
            if (chunks.axes() != shape.axes() || Arrays.stream(chunks.values()).anyMatch(length -> length < 1)) {
                throw new H5Exception("chunks " + chunks + " need a positive length for each axis of shape " + shape);
            }
            if (chunks.elements() > Schema.MAX_CHUNK_BYTES / type.size()) {
                throw new H5Exception(
                        "chunks " + chunks + " of " + type + " are over the limit of 1 GiB; use smaller chunks");
            }
        }
        return new Schema(type, shape, maxShape, chunks, filters, fill(spec.fill(), type));
    }

    static Value fill(@Nullable Value given, Datatype type) {
        if (given == null
                || (type.variable()
                        && given.type().variable()
                        && given.heap().stream().allMatch(text -> text.length == 0))) {
            return Value.zero(type);
        }
        if (given.bytes().length != given.type().size()) {
            throw new H5Exception("the fill value must be one element, not " + given);
        }
        if (type.variable()) {
            throw new H5Exception(
                    "a dataset of " + type + " cannot have a fill value; its unwritten elements are empty");
        }
        try {
            return new Value(type, Dims.SCALAR, given.to(type).bytes(), List.of());
        } catch (H5Exception e) {
            throw H5Exception.at("the fill value", e);
        }
    }

    static void requireShape(Dims shape, Dims maxShape, Datatype type) {
        if (shape.elements() > Allocator.MAX_FILE / type.size()) {
            throw new H5Exception("shape " + shape + " of " + type + " overflows: a dataset has at most 2^60 bytes");
        }
        boolean fits = shape.axes() == maxShape.axes();
        for (int axis = 0; fits && axis < shape.axes(); axis++) {
            fits = maxShape.get(axis) == Dims.UNLIMITED || shape.get(axis) <= maxShape.get(axis);
        }
        if (!fits) {
            throw new H5Exception("shape " + shape + " does not fit the maximum shape "
                    + maxShape.toString().replace("-1", "unlimited") + "; declare a maxShape that allows it");
        }
    }

    /** Chunks near a cube of 1 MiB that divide the shape evenly. Along an axis that grows, they take what is left. */
    private static Dims chunksFor(Dims shape, Dims maxShape, int elementSize, long growingBytes) {
        long[] chunk = new long[shape.axes()];
        Arrays.setAll(chunk, axis -> axis == 0 && maxShape.get(0) == Dims.UNLIMITED ? 1 : Math.max(1, shape.get(axis)));
        while (Dims.of(chunk).elements() > Math.max(1, CHUNK_BYTES / elementSize)) {
            int longest = 0;
            for (int axis = 1; axis < chunk.length; axis++) {
                longest = chunk[axis] > chunk[longest] ? axis : longest;
            }
            chunk[longest] = (chunk[longest] + 1) / 2;
        }
        for (boolean grown = true; grown; ) {
            grown = false;
            for (int axis = 0; axis < chunk.length; axis++) {
                long most = maxShape.get(axis) == Dims.UNLIMITED ? Long.MAX_VALUE : maxShape.get(axis);
                if (most > shape.get(axis)
                        && chunk[axis] < most
                        && 2 * Dims.of(chunk).elements() * elementSize <= growingBytes) {
                    chunk[axis] = Math.min(most, 2 * chunk[axis]);
                    grown = true;
                }
            }
        }
        return Dims.of(chunk);
    }
}
