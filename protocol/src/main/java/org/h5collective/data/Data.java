package org.h5collective.data;

import java.nio.ByteBuffer;
import org.h5collective.internal.memory.Elements;
import org.h5collective.internal.memory.Flat;
import org.h5collective.internal.memory.Memory;
import org.h5collective.internal.memory.Strided;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Selection;

/**
 * A view of a caller's values, to write from or to read into. Nothing is copied: leave the array alone from the
 * start of a collective until its call returns or its stage completes, in success or failure.
 */
public final class Data {
    private static final Data NONE = new Data(Flat.allocate(Datatype.UINT8, 0), Dims.of(0), false);

    private final Elements elements;
    private final Dims shape;
    private final boolean writable;

    private Data(Elements elements, Dims shape, boolean writable) {
        this.elements = elements;
        this.shape = shape;
        this.writable = writable;
    }

    /** No values and no type: what a rank passes when it has nothing. */
    public static Data none() {
        return NONE;
    }

    public static Data of(byte[] values) {
        return ofArray(values, Datatype.INT8);
    }

    public static Data of(short[] values) {
        return ofArray(values, Datatype.INT16);
    }

    public static Data of(char[] values) {
        return ofArray(values, Datatype.UINT16);
    }

    public static Data of(int[] values) {
        return ofArray(values, Datatype.INT32);
    }

    public static Data of(long[] values) {
        return ofArray(values, Datatype.INT64);
    }

    public static Data of(float[] values) {
        return ofArray(values, Datatype.FLOAT32);
    }

    public static Data of(double[] values) {
        return ofArray(values, Datatype.FLOAT64);
    }

    public static Data of(boolean[] values) {
        return ofArray(values, Datatype.BOOL);
    }

    public static Data of(String[] values) {
        return ofObjects(values);
    }

    /** An enumeration whose members are the constants' names and ordinals. */
    public static Data of(Enum<?>[] values) {
        return ofObjects(values);
    }

    /** A compound with a field for each component. See {@link Length} for arrays and fixed strings. */
    public static Data of(Record[] values) {
        return ofObjects(values);
    }

    /** The remaining bytes of a heap or direct buffer, as values in the buffer's byte order. */
    public static Data of(ByteBuffer buffer, Datatype type) {
        Elements flat = flat(Memory.of(buffer), type.inOrder(buffer.order()));
        return new Data(flat, Dims.of(flat.count()), !buffer.isReadOnly());
    }

    /** Values from one of the engine's own sources, such as a file. */
    public static Data streamed(Elements elements, Dims shape) {
        return new Data(elements, shape, false).shaped(shape.values());
    }

    /** The compound type that a record class maps to. */
    public static Datatype typeOf(Class<? extends Record> type) {
        return ObjectCodec.of(type).type();
    }

    private static Data ofArray(Object array, Datatype type) {
        return whole(new Flat(type, Memory.ofArray(array)));
    }

    private static Data ofObjects(Object[] values) {
        return whole(new ObjectElements(values));
    }

    private static Data whole(Elements elements) {
        return new Data(elements, Dims.of(elements.count()), true);
    }

    private static Flat flat(Memory memory, Datatype type) {
        if (type.variable()) {
            throw new H5Exception("plain bytes cannot hold " + type + "; pass strings or records");
        }
        if (memory.size() % type.size() != 0) {
            throw new H5Exception(memory.size() + " bytes are not a whole number of " + type + " values");
        }
        return new Flat(type, memory);
    }

    /** The same bytes as another type: unsigned integers, float16 in a short[], or complex numbers in a double[]. */
    public Data as(Datatype type) {
        if (!(elements instanceof Flat plain)) {
            throw new H5Exception(
                    "only a primitive array or a buffer can be seen as " + type + "; call as() before within()");
        }
        Flat flat = flat(plain.memory(), type);
        return new Data(flat, flat.count() == count() ? shape : Dims.of(flat.count()), writable);
    }

    /** A part of the values. */
    public Data slice(long offset, long length) {
        if (offset < 0 || length < 0 || length > count() - offset) {
            throw new H5Exception(
                    "the array has " + count() + " elements, too few for " + length + " from offset " + offset);
        }
        int size = type().size();
        Elements part = elements instanceof Flat flat
                ? new Flat(type(), flat.memory().slice(offset * size, length * size), flat.heap())
                : Strided.of(elements, offset, new long[] {length}, new long[] {1});
        return new Data(part, Dims.of(length), writable);
    }

    /** The values with a shape, which gives the rows of an append and the shape of an undeclared dataset. */
    public Data shaped(long... lengths) {
        Dims wanted = Dims.of(lengths);
        if (wanted.elements() != count()) {
            throw new H5Exception(
                    "the array has " + count() + " elements but shape " + wanted + " has " + wanted.elements());
        }
        return new Data(elements, wanted, writable);
    }

    /** A hyperslab of these {@link #shaped} values, such as the interior of an array with ghost cells. */
    public Data within(Selection.Hyperslab part) {
        if (part.shape().elements() > 0) {
            part.requireInside(shape);
        }
        int axes = Math.min(shape.axes(), part.start().axes());
        long[] strides = shape.strides();
        long[] lengths = new long[2 * axes];
        long[] steps = new long[2 * axes];
        long first = 0;
        for (int axis = 0; axis < axes; axis++) {
            first += part.start().get(axis) * strides[axis];
            lengths[2 * axis] = part.count().get(axis);
            steps[2 * axis] = part.stride().get(axis) * strides[axis];
            lengths[2 * axis + 1] = part.block().get(axis);
            steps[2 * axis + 1] = strides[axis];
        }
        return new Data(Strided.of(elements, first, lengths, steps), part.shape(), writable);
    }

    public Datatype type() {
        return elements.type();
    }

    public Dims shape() {
        return shape;
    }

    public long count() {
        return shape.elements();
    }

    /** False only for {@link #none()}. */
    public boolean typed() {
        return elements != NONE.elements;
    }

    /** Whether a read may fill these values. */
    public boolean writable() {
        return writable;
    }

    /** The engine's view of the values. */
    public Elements elements() {
        return elements;
    }
}
