package org.h5collective.internal.format.structure;

import java.util.Arrays;
import java.util.stream.LongStream;
import org.h5collective.model.Dims;

/**
 * A shape.
 *
 * <pre>2 | axes | flags | 0 scalar, 1 simple, 2 null | lengths (8 each) | maximum lengths (8 each)</pre>
 *
 * @param absent a null dataspace, which has no element at all
 */
public record DataspaceMessage(Dims shape, Dims maxShape, boolean absent) {
    public Out encode() {
        boolean grows = !maxShape.equals(shape);
        Out out = new Out().u8(2).u8(shape.axes()).u8(grows ? 1 : 0).u8(absent ? 2 : shape.axes() == 0 ? 0 : 1);
        for (long length : shape.values()) {
            out.u64(length);
        }
        if (grows) {
            Arrays.stream(maxShape.values()).forEach(out::u64);
        }
        return out;
    }

    public static DataspaceMessage decode(In in) {
        int version = in.u8();
        int axes = in.u8();
        int flags = in.u8();
        boolean absent = in.u8() == 2 && version > 1;
        in.skip(version == 1 ? 4 : 0);
        Dims shape = lengths(in, axes);
        return new DataspaceMessage(shape, (flags & 1) != 0 ? lengths(in, axes) : shape, absent);
    }

    private static Dims lengths(In in, int axes) {
        return Dims.of(LongStream.range(0, axes).map(axis -> in.u64()).toArray());
    }
}
