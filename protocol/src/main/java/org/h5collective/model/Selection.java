package org.h5collective.model;

/**
 * Which elements of a dataset a block holds. Selections are immutable. Keep a list of points or runs and use it
 * again: it is analysed once for all datasets of the same shape and layout.
 */
public sealed interface Selection {
    static Selection none() {
        return new None();
    }

    static Selection all() {
        return new All();
    }

    /** New rows along axis 0, in rank order and then in listed order. Creates the dataset if need be. */
    static Selection append() {
        return new Append(false);
    }

    /** Like {@link #append()}, into a new contiguous dataset that holds just the rows of this collective. */
    static Selection join() {
        return new Append(true);
    }

    /** Consecutive elements of a one-dimensional dataset. */
    static Hyperslab range(long start, long count) {
        return new Hyperslab(Dims.of(start), Dims.of(count), Hyperslab.ONE, Hyperslab.ONE);
    }

    static Hyperslab box(long[] start, long[] count) {
        Dims ones = Dims.filled(start.length, 1);
        return new Hyperslab(Dims.of(start), Dims.of(count), ones, ones);
    }

    /** On each axis, {@code count} blocks of {@code block} elements, {@code stride} apart. */
    static Hyperslab hyperslab(long[] start, long[] count, long[] stride, long[] block) {
        return new Hyperslab(Dims.of(start), Dims.of(count), Dims.of(stride), Dims.of(block));
    }

    /** Single elements in any order; {@code coordinates} holds {@code axes} numbers for each. */
    static Selection points(int axes, long... coordinates) {
        return new Points(axes, coordinates.clone());
    }

    /** Runs of consecutive elements in any order, by their flat row-major positions. */
    static Selection runs(long[] offsets, long[] lengths) {
        return new Runs(offsets.clone(), lengths.clone());
    }

    /** This selection within one index of axis 0, such as a time step, of a dataset that has one more axis. */
    default Selection inFrame(long index) {
        return new Frame(index, this);
    }

    /** No element. */
    record None() implements Selection {}

    /** Every element, in row-major order. */
    record All() implements Selection {}

    /** Rows whose place the coordinator decides. */
    record Append(boolean join) implements Selection {}

    /** A regular pattern whose values are in row-major order. */
    record Hyperslab(Dims start, Dims count, Dims stride, Dims block) implements Selection {
        private static final Dims ONE = Dims.of(1);

        public Hyperslab {
            int axes = start.axes();
            if (count.axes() != axes || stride.axes() != axes || block.axes() != axes) {
                throw new H5Exception("start " + start + ", count " + count + ", stride " + stride + " and block "
                        + block + " must have the same number of dimensions");
            }
            for (int axis = 0; axis < axes; axis++) {
                if (start.get(axis) < 0 || count.get(axis) < 0 || block.get(axis) < 0) {
                    throw new H5Exception(
                            "start " + start + ", count " + count + " and block " + block + " cannot be negative");
                }
                if (count.get(axis) > 1 && stride.get(axis) < Math.max(1, block.get(axis))) {
                    throw new H5Exception("stride " + stride + " must be positive and at least block " + block);
                }
            }
        }

        public static Hyperslab whole(Dims shape) {
            return box(new long[shape.axes()], shape.values());
        }

        /** How many coordinates are selected on each axis. */
        public Dims shape() {
            long[] lengths = new long[count.axes()];
            for (int axis = 0; axis < lengths.length; axis++) {
                lengths[axis] = Math.multiplyHigh(count.get(axis), block.get(axis)) == 0
                                && count.get(axis) * block.get(axis) >= 0
                        ? count.get(axis) * block.get(axis)
                        : Long.MAX_VALUE;
            }
            return Dims.of(lengths);
        }

        /** Refuses a selection that reaches outside the shape. It must not be empty. */
        public void requireInside(Dims shape) {
            if (shape.axes() != start.axes()) {
                throw new H5Exception("the selection has " + start.axes() + " dimensions but the shape is " + shape);
            }
            for (int axis = 0; axis < shape.axes(); axis++) {
                long room = shape.get(axis) - start.get(axis);
                if (room < block.get(axis)
                        || (count.get(axis) > 1 && (room - block.get(axis)) / stride.get(axis) < count.get(axis) - 1)) {
                    throw new H5Exception(
                            "the selection (" + this + ") reaches outside shape " + shape + " on axis " + axis);
                }
            }
        }

        @Override
        public String toString() {
            Dims ones = Dims.filled(start.axes(), 1);
            return "start " + start + ", count " + count
                    + (stride.equals(ones) && block.equals(ones) ? "" : ", stride " + stride + ", block " + block);
        }
    }

    /** Single elements. Two instances are never equal, so that comparing them costs nothing. */
    record Points(int axes, long[] coordinates) implements Selection {
        public Points {
            if (axes < 1 || coordinates.length % axes != 0) {
                throw new H5Exception(
                        coordinates.length + " coordinates do not make points of " + axes + " dimensions");
            }
        }
    }

    /** Flat runs. Two instances are never equal, so that comparing them costs nothing. */
    record Runs(long[] offsets, long[] lengths) implements Selection {
        public Runs {
            if (offsets.length != lengths.length) {
                throw new H5Exception("there are " + offsets.length + " offsets but " + lengths.length + " lengths");
            }
        }
    }

    /** A selection within one index of axis 0. */
    record Frame(long index, Selection inner) implements Selection {
        public Frame {
            if (index < 0 || inner instanceof Append || inner instanceof Frame) {
                throw new H5Exception("a frame needs an index from 0 and a selection with a fixed place");
            }
        }
    }
}
