package org.h5collective.internal.format.structure;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.h5collective.internal.memory.Memory;
import org.h5collective.internal.memory.Numbers;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;

/**
 * A datatype.
 *
 * <pre>version (high 4 bits) and class | class bits (3) | size (4) | properties of the class</pre>
 */
public final class DatatypeMessage {
    private static final int INTEGER = 0;
    private static final int FLOAT = 1;
    private static final int TIME = 2;
    private static final int STRING = 3;
    private static final int BIT_FIELD = 4;
    private static final int OPAQUE = 5;
    private static final int COMPOUND = 6;
    private static final int REFERENCE = 7;
    private static final int ENUM = 8;
    private static final int VARIABLE = 9;
    private static final int ARRAY = 10;
    private static final int COMPLEX = 11;
    private static final int MAX_NESTING = 32;

    private DatatypeMessage() {}

    public static Out encode(Datatype type) {
        Out out = new Out();
        encode(type, out);
        return out;
    }

    private static void encode(Datatype type, Out out) {
        int size = type.size();
        if (type instanceof Datatype.Int whole) {
            head(out, 1, INTEGER, (whole.bigEndian() ? 1 : 0) | (whole.signed() ? 8 : 0), size)
                    .u16(0)
                    .u16(8 * size);
        } else if (type instanceof Datatype.Real real) {
            int exponent = size == 2 ? 5 : size == 4 ? 8 : 11;
            int mantissa = 8 * size - 1 - exponent;
            head(out, 1, FLOAT, (real.bigEndian() ? 1 : 0) | 0x20 | (8 * size - 1) << 8, size)
                    .u16(0)
                    .u16(8 * size)
                    .u8(mantissa)
                    .u8(exponent)
                    .u8(0)
                    .u8(mantissa)
                    .u32((1 << (exponent - 1)) - 1);
        } else if (type instanceof Datatype.Text text) {
            head(
                    out,
                    1,
                    STRING,
                    List.of(Datatype.Padding.values()).indexOf(text.padding()) | (text.utf8() ? 0x10 : 0),
                    size);
        } else if (type instanceof Datatype.VarText text) {
            encode(Datatype.UINT8, head(out, 1, VARIABLE, 1 | (text.utf8() ? 0x100 : 0), size));
        } else if (type instanceof Datatype.Sequence sequence) {
            encode(sequence.base(), head(out, version(type), VARIABLE, 0, size));
        } else if (type instanceof Datatype.Enumeration names) {
            encode(names.base(), head(out, 3, ENUM, names.members().size(), size));
            names.members().forEach(member -> out.name(member.name()));
            names.members()
                    .forEach(member -> out.number(
                            names.base().bigEndian()
                                    ? Long.reverseBytes(member.value()) >>> (64 - 8 * size)
                                    : member.value(),
                            size));
        } else if (type instanceof Datatype.Array array) {
            head(out, 3, ARRAY, 0, size).u8(array.shape().axes());
            Arrays.stream(array.shape().values()).forEach(out::u32);
            encode(array.base(), out);
        } else if (type instanceof Datatype.Compound compound) {
            head(out, 3, COMPOUND, compound.fields().size(), size);
            compound.fields()
                    .forEach(
                            field -> encode(field.type(), out.name(field.name()).number(field.offset(), width(size))));
        } else if (type instanceof Datatype.Opaque opaque) {
            out.bytes(HexFormat.of().parseHex(opaque.message()));
        } else {
            head(out, 1, REFERENCE, 0, size);
        }
    }

    /** libhdf5 wants no type to be of an older version than those inside it. */
    private static int version(Datatype type) {
        return type.contains(part -> part instanceof Datatype.Compound
                        || part instanceof Datatype.Array
                        || part instanceof Datatype.Enumeration)
                ? 3
                : 1;
    }

    private static Out head(Out out, int version, int kind, int bits, int size) {
        return out.u8(version << 4 | kind).number(bits, 3).u32(size);
    }

    private static int width(int size) {
        return (39 - Integer.numberOfLeadingZeros(size)) / 8;
    }

    public static Datatype decode(In in) {
        return decode(in, 0);
    }

    private static Datatype decode(In in, int depth) {
        int start = in.position();
        int first = in.u8();
        int version = first >> 4;
        int bits = (int) in.number(3);
        int size = in.size();
        if (depth > MAX_NESTING || size == 0) {
            throw In.damaged("the datatype near byte " + in.address() + " is empty or nested too deeply");
        }
        return switch (first & 15) {
            case INTEGER ->
                in.u32() == (8L * size) << 16 && size <= 8 && Integer.bitCount(size) == 1
                        ? new Datatype.Int(size, (bits & 8) != 0, (bits & 1) != 0)
                        : opaque(in, start, size, "integer");
            case FLOAT -> real(opaque(in.skip(12), start, size, "float"), (bits & 1) != 0);
            case TIME -> opaque(in.skip(2), start, size, "time");
            case STRING ->
                new Datatype.Text(
                        size, List.of(Datatype.Padding.values()).get(Math.min(2, bits & 15)), (bits & 0xf0) != 0);
            case BIT_FIELD -> opaque(in.skip(4), start, size, "bit field");
            case OPAQUE -> opaque(in.skip(bits & 255), start, size, "opaque value");
            case COMPOUND -> compound(in, version, bits & 0xffff, size, depth);
            case REFERENCE -> new Datatype.Reference(size);
            case ENUM -> enumeration(in, version, bits & 0xffff, depth);
            case VARIABLE -> variable(decode(in, depth + 1), bits);
            case ARRAY -> array(in, version, depth);
            case COMPLEX -> opaque(in, start, 2 * decode(in, depth + 1).size(), "HDF5 2 complex number");
            default -> throw In.unsupported("datatype class " + (first & 15));
        };
    }

    private static Datatype.Opaque opaque(In in, int start, int size, String kind) {
        return new Datatype.Opaque(
                size, kind, HexFormat.of().formatHex(in.from(start).bytes(in.position() - start)));
    }

    /** The IEEE type if the message describes just that, whatever its version. */
    private static Datatype real(Datatype.Opaque found, boolean bigEndian) {
        if (found.size() != 2 && found.size() != 4 && found.size() != 8) {
            return found;
        }
        Datatype ieee = new Datatype.Real(found.size(), bigEndian);
        return HexFormat.of()
                        .formatHex(encode(ieee).toBytes())
                        .substring(1)
                        .equals(found.message().substring(1))
                ? ieee
                : found;
    }

    private static Datatype variable(Datatype base, int bits) {
        return (bits & 15) == 1 ? new Datatype.VarText((bits & 0xf00) != 0) : new Datatype.Sequence(base);
    }

    private static Datatype compound(In in, int version, int count, int size, int depth) {
        List<Datatype.Field> fields = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            String name = in.name(version < 3 ? 8 : 1);
            int offset = (int) in.number(version < 3 ? 4 : width(size));
            int axes = version == 1 ? in.u8() : 0;
            Dims shape = version == 1 ? lengths(in.skip(11).take(16), axes) : Dims.SCALAR;
            Datatype type = decode(in, depth + 1);
            fields.add(new Datatype.Field(name, offset, axes == 0 ? type : new Datatype.Array(type, shape)));
        }
        return new Datatype.Compound(size, fields);
    }

    private static Datatype enumeration(In in, int version, int count, int depth) {
        if (!(decode(in, depth + 1) instanceof Datatype.Int base)) {
            throw In.unsupported("an enumeration of unusual integers");
        }
        List<String> names = IntStream.range(0, count)
                .mapToObj(i -> in.name(version < 3 ? 8 : 1))
                .toList();
        return new Datatype.Enumeration(
                base,
                names.stream()
                        .map(name -> new Datatype.Member(
                                name, Numbers.getInteger(base, Memory.ofArray(in.bytes(base.size())), 0)))
                        .toList());
    }

    private static Datatype array(In in, int version, int depth) {
        int axes = in.u8();
        Dims shape = lengths(in.skip(version < 3 ? 3 : 0), axes);
        return new Datatype.Array(decode(in.skip(version < 3 ? 4L * axes : 0), depth + 1), shape);
    }

    private static Dims lengths(In in, int axes) {
        return Dims.of(LongStream.range(0, axes).map(axis -> in.u32()).toArray());
    }
}
