package org.h5collective.internal.memory;

import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import org.h5collective.model.Datatype;
import org.h5collective.model.H5Exception;

/** Reads, writes and converts integers and floats of any size and byte order. */
public final class Numbers {
    private static final double TWO_TO_63 = 0x1p63;

    private Numbers() {}

    public static boolean holds(Datatype type) {
        return type instanceof Datatype.Int || type instanceof Datatype.Real || type instanceof Datatype.Enumeration;
    }

    static Conversion conversion(Datatype source, Datatype target) {
        LongUnaryOperator value = onBits(plain(source), plain(target));
        LongUnaryOperator checked =
                target instanceof Datatype.Enumeration names ? value.andThen(membersOf(names)) : value;
        int fromSize = source.size();
        int toSize = target.size();
        boolean fromBig = bigEndian(plain(source));
        boolean toBig = bigEndian(plain(target));
        return (from, fromAt, fromStep, to, toAt, toStep, count) -> {
            Memory in = from.memory();
            Memory out = to.memory();
            for (long i = 0; i < count; i++) {
                long bits = checked.applyAsLong(ordered(in.get(fromAt + i * fromStep, fromSize), fromSize, fromBig));
                out.put(toAt + i * toStep, toSize, ordered(bits, toSize, toBig));
            }
        };
    }

    public static long getInteger(Datatype.Int type, Memory memory, long at) {
        return extended(ordered(memory.get(at, type.size()), type.size(), type.bigEndian()), type);
    }

    static void putInteger(long value, Datatype.Int type, Memory memory, long at) {
        memory.put(at, type.size(), ordered(value, type.size(), type.bigEndian()));
    }

    /** One number as text. */
    public static String show(Datatype type, Memory memory, long at) {
        if (plain(type) instanceof Datatype.Int whole) {
            return show(getInteger(whole, memory, at), whole);
        }
        double value = real(ordered(memory.get(at, type.size()), type.size(), bigEndian(type)), type.size());
        return type.size() == 8 ? Double.toString(value) : Float.toString((float) value);
    }

    private static LongUnaryOperator onBits(Datatype source, Datatype target) {
        int fromSize = source.size();
        int toSize = target.size();
        if (source instanceof Datatype.Int from) {
            if (target instanceof Datatype.Int to) {
                return bits -> fitted(extended(bits, from), from.signed(), to);
            }
            return bits -> integerAsReal(extended(bits, from), from.signed(), target);
        }
        if (target instanceof Datatype.Int to) {
            return bits -> realAsInteger(real(bits, fromSize), to);
        }
        return fromSize == toSize ? bits -> bits : bits -> rounded(real(bits, fromSize), target);
    }

    private static LongUnaryOperator membersOf(Datatype.Enumeration type) {
        long[] values =
                type.members().stream().mapToLong(Datatype.Member::value).toArray();
        return value -> {
            if (Arrays.binarySearch(values, value) < 0) {
                throw doesNotFit(Long.toString(value), type);
            }
            return value;
        };
    }

    private static long fitted(long value, boolean signed, Datatype.Int to) {
        if (extended(value, to) != value || (value < 0 && signed != to.signed())) {
            throw doesNotFit(signed ? Long.toString(value) : Long.toUnsignedString(value), to);
        }
        return value;
    }

    private static long integerAsReal(long value, boolean signed, Datatype target) {
        boolean huge = !signed && value < 0;
        // Halving keeps the lowest bit, so that the value is rounded once and correctly.
        long kept = huge ? value >>> 1 | (value & 1) : value;
        double nearest = target.size() == 4 ? (double) (float) kept : (double) kept;
        return rounded(huge ? 2 * nearest : nearest, target);
    }

    private static long realAsInteger(double value, Datatype.Int to) {
        if (value != Math.rint(value) || value < -TWO_TO_63 || value >= 2 * TWO_TO_63) {
            throw doesNotFit(Double.toString(value), to);
        }
        return value >= TWO_TO_63
                ? fitted((long) (value - TWO_TO_63) | Long.MIN_VALUE, false, to)
                : fitted((long) value, true, to);
    }

    private static long rounded(double value, Datatype target) {
        int size = target.size();
        long bits = size == 8
                ? Double.doubleToRawLongBits(value)
                : size == 4 ? Float.floatToRawIntBits((float) value) : halfBits(value);
        if (Double.isInfinite(real(bits, size)) && !Double.isInfinite(value)) {
            throw doesNotFit(Double.toString(value), target);
        }
        return bits;
    }

    private static double real(long bits, int size) {
        return size == 8
                ? Double.longBitsToDouble(bits)
                : size == 4 ? Float.intBitsToFloat((int) bits) : half((int) bits);
    }

    private static double half(int bits) {
        int exponent = bits >> 10 & 31;
        int fraction = bits & 1023;
        double magnitude = exponent == 31
                ? (fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN)
                : exponent == 0 ? fraction * 0x1p-24 : Math.scalb(1024.0 + fraction, exponent - 25);
        return (bits & 0x8000) == 0 ? magnitude : -magnitude;
    }

    private static int halfBits(double value) {
        int sign = (int) (Double.doubleToRawLongBits(value) >>> 48) & 0x8000;
        if (Double.isNaN(value)) {
            return sign | 0x7e00;
        }
        int exponent = Math.max(-14, Math.getExponent(value));
        if (exponent > 15) {
            return sign | 0x7c00;
        }
        // A fraction that rounds up to 2048 carries into the exponent, as it should.
        return sign | (((exponent + 14) << 10) + (int) Math.rint(Math.scalb(Math.abs(value), 10 - exponent)));
    }

    private static long extended(long bits, Datatype.Int type) {
        int unused = 64 - 8 * type.size();
        return type.signed() ? bits << unused >> unused : bits << unused >>> unused;
    }

    private static long ordered(long bits, int size, boolean bigEndian) {
        return bigEndian ? Long.reverseBytes(bits) >>> (64 - 8 * size) : bits;
    }

    private static Datatype plain(Datatype type) {
        return type instanceof Datatype.Enumeration names ? names.base() : type;
    }

    private static boolean bigEndian(Datatype type) {
        return type instanceof Datatype.Int whole ? whole.bigEndian() : ((Datatype.Real) type).bigEndian();
    }

    private static String show(long value, Datatype.Int type) {
        return type.signed() ? Long.toString(value) : Long.toUnsignedString(value);
    }

    private static H5Exception doesNotFit(String value, Datatype type) {
        return new H5Exception("the value " + value + " does not fit " + type);
    }
}
