package org.h5collective.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import org.h5collective.internal.memory.Direction;
import org.h5collective.internal.memory.Elements;
import org.h5collective.internal.memory.Flat;
import org.h5collective.internal.memory.Heap;
import org.h5collective.internal.memory.Memory;
import org.h5collective.internal.memory.Numbers;
import org.h5collective.internal.memory.Texts;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;

/**
 * A small immutable array or scalar: an attribute or a fill value.
 *
 * @param heap the contents of variable-length elements
 */
public record Value(Datatype type, Dims shape, byte[] bytes, List<byte[]> heap) {
    /** Far above what fits an attribute, which gets its own message; this only keeps huge arrays from being copied. */
    private static final int MAX_BYTES = 16 << 20;

    private static final int SHOWN = 8;

    public static Value of(long value) {
        return of(Data.of(new long[] {value}).shaped());
    }

    public static Value of(double value) {
        return of(Data.of(new double[] {value}).shaped());
    }

    public static Value of(boolean value) {
        return of(Data.of(new boolean[] {value}).shaped());
    }

    public static Value of(String value) {
        return of(Data.of(new String[] {value}).shaped());
    }

    /** A copy of the data, with its type and shape. */
    public static Value of(Data data) {
        return copy(data.elements(), data.shape());
    }

    /** One element of zero bytes. */
    public static Value zero(Datatype type) {
        return new Value(type, Dims.SCALAR, new byte[type.size()], List.of());
    }

    private static Value copy(Elements elements, Dims shape) {
        long count = shape.elements();
        if (count > MAX_BYTES / elements.type().size()) {
            throw new H5Exception(count + " values of " + elements.type()
                    + " are too large for an attribute; store them as a dataset");
        }
        byte[] bytes = new byte[(int) count * elements.type().size()];
        Flat flat = new Flat(elements.type(), Memory.ofArray(bytes));
        if (count > 0) {
            elements.move(Direction.GATHER, 0, count, flat, 0);
        }
        return new Value(elements.type(), shape, bytes, flat.heap().values());
    }

    /** The same values in another type. */
    public Value to(Datatype other) {
        return other.equals(type)
                ? this
                : bytes.length == 0
                        ? new Value(other, shape, bytes, heap)
                        : copy(flat().as(other, Direction.GATHER), shape);
    }

    public long asLong() {
        return single().asLongs()[0];
    }

    public double asDouble() {
        return single().asDoubles()[0];
    }

    public String asString() {
        return single().asStrings()[0];
    }

    public long[] asLongs() {
        return filled(new long[count()], Data::of);
    }

    public double[] asDoubles() {
        return filled(new double[count()], Data::of);
    }

    public String[] asStrings() {
        return filled(new String[count()], Data::of);
    }

    /** Converts the values into the caller's array of any type, which must have just their number. */
    public void copyTo(Data data) {
        if (data.count() != count() || !data.writable()) {
            throw new H5Exception(
                    "the value needs a writable array of " + count() + " elements, not of " + data.count());
        }
        data.elements().as(type, Direction.SCATTER).move(Direction.SCATTER, 0, count(), flat(), 0);
    }

    /** The engine's view of a copy of the values. */
    public Flat flat() {
        return new Flat(type, Memory.ofArray(bytes.clone()), Heap.of(heap));
    }

    /** Whether all bytes are zero, as in a file's untouched space. */
    public boolean blank() {
        return Arrays.equals(bytes, new byte[bytes.length]);
    }

    private <T> T filled(T array, Function<T, Data> view) {
        copyTo(view.apply(array));
        return array;
    }

    private int count() {
        return bytes.length / type.size();
    }

    private Value single() {
        if (count() != 1) {
            throw new H5Exception("the value has shape " + shape + ", not one element");
        }
        return this;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Value value
                && type.equals(value.type)
                && shape.equals(value.shape)
                && Arrays.equals(bytes, value.bytes)
                && Arrays.deepEquals(heap.toArray(), value.heap.toArray());
    }

    @Override
    public int hashCode() {
        return Objects.hash(type, shape, Arrays.hashCode(bytes));
    }

    @Override
    public String toString() {
        Flat flat = flat();
        StringJoiner shown = shape.axes() == 0
                ? new StringJoiner("")
                : new StringJoiner(", ", "[", count() > SHOWN ? ", ...]" : "]");
        for (int i = 0; i < Math.min(count(), SHOWN); i++) {
            shown.add(show(flat, i));
        }
        return shown.toString();
    }

    /** One element as text, for messages. */
    public static String show(Flat flat, long index) {
        Datatype type = flat.type();
        long at = index * type.size();
        if (Numbers.holds(type)) {
            return Numbers.show(type, flat.memory(), at);
        }
        return Texts.holds(type)
                ? '"' + new String(Texts.get(type, flat, at), UTF_8) + '"'
                : "0x" + HexFormat.of().formatHex(flat.memory().bytes(at, Math.min(type.size(), 32)));
    }
}
