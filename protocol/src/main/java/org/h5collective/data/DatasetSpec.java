package org.h5collective.data;

import java.util.List;
import java.util.Objects;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.Filter;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;

/**
 * What a rank says about a dataset. All but the shape may be left open. The dataset is contiguous unless it has
 * chunks, filters or a maximum shape.
 *
 * @param dimensions a name for each axis, or none
 */
public record DatasetSpec(
        Dims shape,
        @Nullable Datatype type,
        @Nullable Dims maxShape,
        @Nullable Dims chunks,
        @Nullable List<Filter> filters,
        @Nullable Value fill,
        @Nullable List<String> dimensions) {
    /** A dataset whose type comes from the ranks that have data. */
    public static DatasetSpec of(long... shape) {
        return new DatasetSpec(Dims.of(shape), null, null, null, null, null, null);
    }

    public static DatasetSpec of(Datatype type, long... shape) {
        return of(shape).withType(type);
    }

    public DatasetSpec withShape(Dims other) {
        return new DatasetSpec(other, type, maxShape, chunks, filters, fill, dimensions);
    }

    public DatasetSpec withType(Datatype type) {
        return new DatasetSpec(shape, type, maxShape, chunks, filters, fill, dimensions);
    }

    /** How far each axis may grow; {@link Dims#UNLIMITED} for no limit. */
    public DatasetSpec withMaxShape(long... lengths) {
        return new DatasetSpec(shape, type, Dims.of(lengths), chunks, filters, fill, dimensions);
    }

    /** Lets axis 0 grow without limit. */
    public DatasetSpec appendable() {
        if (shape.axes() == 0) {
            throw new H5Exception("a scalar has no axis to append along");
        }
        return withMaxShape(Objects.requireNonNullElse(maxShape, shape)
                .with(0, Dims.UNLIMITED)
                .values());
    }

    public DatasetSpec withChunks(long... lengths) {
        return new DatasetSpec(shape, type, maxShape, Dims.of(lengths), filters, fill, dimensions);
    }

    public DatasetSpec withFilters(Filter... pipeline) {
        return new DatasetSpec(shape, type, maxShape, chunks, List.of(pipeline), fill, dimensions);
    }

    public DatasetSpec withFill(Value value) {
        return new DatasetSpec(shape, type, maxShape, chunks, filters, value, dimensions);
    }

    public DatasetSpec withFill(long value) {
        return withFill(Value.of(value));
    }

    public DatasetSpec withFill(double value) {
        return withFill(Value.of(value));
    }

    /**
     * Names the axes for netCDF and xarray. A one-dimensional dataset that has the name of its own dimension holds
     * the coordinates, for its group and the groups below.
     */
    public DatasetSpec withDimensions(String... names) {
        return new DatasetSpec(shape, type, maxShape, chunks, filters, fill, List.of(names));
    }
}
