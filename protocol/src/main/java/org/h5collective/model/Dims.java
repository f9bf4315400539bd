package org.h5collective.model;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An immutable shape or coordinate of up to 32 axes. No axes is a scalar. */
public record Dims(long[] values) implements Comparable<Dims> {
    public static final int MAX_AXES = 32;

    /** In a maximum shape: the axis may grow without limit. */
    public static final long UNLIMITED = -1;

    public static final Dims SCALAR = of();

    public Dims {
        if (values.length > MAX_AXES) {
            throw new H5Exception("HDF5 holds at most " + MAX_AXES + " dimensions, not " + values.length);
        }
        values = values.clone();
    }

    public static Dims of(long... values) {
        return new Dims(values);
    }

    public static Dims filled(int axes, long value) {
        long[] values = new long[axes];
        Arrays.fill(values, value);
        return new Dims(values);
    }

    @Override
    public long[] values() {
        return values.clone();
    }

    public int axes() {
        return values.length;
    }

    public long get(int axis) {
        return values[axis];
    }

    public Dims with(int axis, long value) {
        long[] changed = values();
        changed[axis] = value;
        return new Dims(changed);
    }

    /** All axes but the first. */
    public Dims tail() {
        return values.length == 1 ? SCALAR : new Dims(Arrays.copyOfRange(values, 1, values.length));
    }

    public Dims prepend(long first) {
        long[] longer = new long[values.length + 1];
        longer[0] = first;
        System.arraycopy(values, 0, longer, 1, values.length);
        return new Dims(longer);
    }

    /** The number of elements in this shape. */
    public long elements() {
        long product = 1;
        boolean empty = false;
        for (long value : values) {
            if (value < 0) {
                throw new H5Exception(this + " has a negative length");
            }
            if (value > Long.MAX_VALUE / product) {
                throw new H5Exception(this + " overflows: it has over 2^63 elements");
            }
            empty |= value == 0;
            product *= Math.max(1, value);
        }
        return empty ? 0 : product;
    }

    /** How many elements lie between neighbours on each axis, in row-major order. */
    public long[] strides() {
        long[] strides = new long[values.length];
        long stride = 1;
        for (int axis = values.length - 1; axis >= 0; axis--) {
            strides[axis] = stride;
            stride *= values[axis];
        }
        return strides;
    }

    @Override
    public int compareTo(Dims other) {
        return Arrays.compare(values, other.values);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Dims dims && Arrays.equals(values, dims.values);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(values);
    }

    @Override
    public String toString() {
        return Arrays.toString(values);
    }
}
