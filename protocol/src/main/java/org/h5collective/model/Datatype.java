package org.h5collective.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The type of an element, as HDF5 stores it. {@code toString} gives NumPy's name where there is one. */
public sealed interface Datatype extends Nested {
    Int INT8 = new Int(1, true, false);
    Int INT16 = new Int(2, true, false);
    Int INT32 = new Int(4, true, false);
    Int INT64 = new Int(8, true, false);
    Int UINT8 = new Int(1, false, false);
    Int UINT16 = new Int(2, false, false);
    Int UINT32 = new Int(4, false, false);
    Int UINT64 = new Int(8, false, false);
    Real FLOAT16 = new Real(2, false);
    Real FLOAT32 = new Real(4, false);
    Real FLOAT64 = new Real(8, false);

    /** A boolean as h5py stores it. */
    Enumeration BOOL = enumeration(INT8, "FALSE", "TRUE");

    Compound COMPLEX64 = complex(FLOAT32);
    Compound COMPLEX128 = complex(FLOAT64);

    /** A UTF-8 string of any length. */
    VarText STRING = new VarText(true);

    /** The bytes of one element in the file. */
    int size();

    /** Parses a NumPy name such as {@code float64}, {@code bool}, {@code S8}, {@code >i4} or {@code string}. */
    static Datatype named(String name) {
        return TypeNames.parse(name);
    }

    /** A UTF-8 string of at most this many bytes. */
    static Text text(int bytes) {
        return new Text(bytes, Padding.NULL_PADDED, true);
    }

    /** An enumeration whose members count from 0. */
    static Enumeration enumeration(Int base, String... names) {
        return new Enumeration(
                base,
                IntStream.range(0, names.length)
                        .mapToObj(i -> new Member(names[i], i))
                        .toList());
    }

    /** A compound of these fields in the map's order, with no padding. */
    static Compound packed(List<Map.Entry<String, Datatype>> members) {
        List<Field> fields = new ArrayList<>();
        int size = 0;
        for (Map.Entry<String, Datatype> member : members) {
            fields.add(new Field(member.getKey(), size, member.getValue()));
            size = Math.addExact(size, member.getValue().size());
        }
        return new Compound(size, fields);
    }

    /** A complex number as h5py stores it. */
    static Compound complex(Real part) {
        return packed(List.of(Map.entry("r", part), Map.entry("i", part)));
    }

    /** An integer of 1, 2, 4 or 8 bytes. */
    record Int(int size, boolean signed, boolean bigEndian) implements Datatype {
        public Int {
            if (Integer.bitCount(size) != 1 || size > 8) {
                throw new H5Exception("an integer has 1, 2, 4 or 8 bytes, not " + size);
            }
        }

        @Override
        public String toString() {
            return (signed ? "int" : "uint") + 8 * size + (bigEndian ? " big-endian" : "");
        }
    }

    /** An IEEE 754 number of 2, 4 or 8 bytes. */
    record Real(int size, boolean bigEndian) implements Datatype {
        public Real {
            if (size != 2 && size != 4 && size != 8) {
                throw new H5Exception("a float has 2, 4 or 8 bytes, not " + size);
            }
        }

        @Override
        public String toString() {
            return "float" + 8 * size + (bigEndian ? " big-endian" : "");
        }
    }

    /** What follows a fixed string that is shorter than its type, in the order of HDF5's codes. */
    enum Padding {
        NULL_TERMINATED,
        NULL_PADDED,
        SPACE_PADDED
    }

    /** A string of fixed size. */
    record Text(int size, Padding padding, boolean utf8) implements Datatype {
        public Text {
            require(size > 0, "a fixed string has at least one byte, not " + size);
        }

        @Override
        public String toString() {
            return "S" + size;
        }
    }

    /** A string of any length. The element points into the file's global heap. */
    record VarText(boolean utf8) implements Datatype {
        @Override
        public int size() {
            return 16;
        }

        @Override
        public String toString() {
            return utf8 ? "string" : "ASCII string";
        }
    }

    /** A list of any length. The element points into the file's global heap. */
    record Sequence(Datatype base) implements Datatype {
        @Override
        public int size() {
            return 16;
        }

        @Override
        public String toString() {
            return "list of " + base;
        }
    }

    /** A named value of an enumeration. */
    record Member(String name, long value) {}

    /** Integers with names. Members are kept in order of value. */
    record Enumeration(Int base, List<Member> members) implements Datatype {
        public Enumeration {
            members = members.stream()
                    .sorted(Comparator.comparingLong(Member::value))
                    .toList();
            requireNames("an enumeration", members.stream().map(Member::name).toList());
            require(
                    members.stream().mapToLong(Member::value).distinct().count() == members.size(),
                    "the members of an enumeration need different values");
            int unused = 64 - 8 * base.size();
            for (Member member : members) {
                long kept = base.signed() ? member.value << unused >> unused : member.value << unused >>> unused;
                require(kept == member.value, "member " + member.name + " does not fit " + base);
            }
        }

        @Override
        public int size() {
            return base.size();
        }

        @Override
        public String toString() {
            return equals(BOOL)
                    ? "bool"
                    : members.stream()
                            .map(m -> m.name + "=" + m.value)
                            .collect(Collectors.joining(", ", "enum " + base + " {", "}"));
        }
    }

    /** A small array of fixed shape as one element. */
    record Array(Datatype base, Dims shape) implements Datatype {
        public Array {
            require(
                    shape.axes() > 0 && shape.elements() > 0 && shape.elements() <= Integer.MAX_VALUE / base.size(),
                    "an array type cannot have shape " + shape);
        }

        @Override
        public int size() {
            return (int) (base.size() * shape.elements());
        }

        @Override
        public String toString() {
            return base.toString() + shape;
        }
    }

    /** A member of a compound, at a byte offset. */
    record Field(String name, int offset, Datatype type) {}

    /** A struct. */
    record Compound(int size, List<Field> fields) implements Datatype {
        public Compound {
            fields = List.copyOf(fields);
            requireNames("a compound", fields.stream().map(Field::name).toList());
            long end = 0;
            for (Field field : fields.stream()
                    .sorted(Comparator.comparingInt(Field::offset))
                    .toList()) {
                require(field.offset >= end, "field " + field.name + " overlaps another");
                end = (long) field.offset + field.type.size();
            }
            require(end <= size, "the fields of a compound of " + size + " bytes reach to byte " + end);
        }

        @Override
        public String toString() {
            return equals(COMPLEX64) || equals(COMPLEX128)
                    ? "complex" + 8 * size
                    : fields.stream().map(f -> f.name + ": " + f.type).collect(Collectors.joining(", ", "{", "}"));
        }
    }

    /** An address of something else in its file. It means nothing in another file, so it is never copied. */
    record Reference(int size) implements Datatype {
        @Override
        public String toString() {
            return "reference";
        }
    }

    /** A type that is copied but not interpreted, such as a bit field. It keeps its datatype message, in hex. */
    record Opaque(int size, String kind, String message) implements Datatype {
        @Override
        public String toString() {
            return kind + " of " + size + " bytes";
        }
    }

    private static void requireNames(String owner, List<String> names) {
        require(!names.isEmpty() && names.size() <= 65535, owner + " has 1 to 65535 members, not " + names.size());
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            require(seen.add(Names.checked(name)), owner + " has two members named " + name);
        }
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new H5Exception(otherwise);
        }
    }
}
