package org.h5collective.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.h5collective.internal.memory.Flat;
import org.h5collective.internal.memory.Texts;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Names;
import org.jspecify.annotations.Nullable;

/** Maps a Java class to a datatype, and its objects to bytes and back. */
record ObjectCodec(Datatype type, Writer writer, Reader reader) {
    interface Writer {
        void write(Object value, Flat to, long at) throws ReflectiveOperationException;
    }

    interface Reader {
        Object read(Flat from, long at) throws ReflectiveOperationException;
    }

    private static final Map<Class<?>, ObjectCodec> PRIMITIVES = Map.of(
            boolean.class, bits(Datatype.BOOL, value -> (Boolean) value ? 1 : 0, bits -> bits != 0),
            byte.class, bits(Datatype.INT8, value -> (Byte) value, bits -> (byte) bits),
            short.class, bits(Datatype.INT16, value -> (Short) value, bits -> (short) bits),
            char.class, bits(Datatype.UINT16, value -> (Character) value, bits -> (char) bits),
            int.class, bits(Datatype.INT32, value -> (Integer) value, bits -> (int) bits),
            long.class, bits(Datatype.INT64, value -> (Long) value, bits -> bits),
            float.class,
                    bits(
                            Datatype.FLOAT32,
                            value -> Float.floatToRawIntBits((Float) value),
                            bits -> Float.intBitsToFloat((int) bits)),
            double.class,
                    bits(
                            Datatype.FLOAT64,
                            value -> Double.doubleToRawLongBits((Double) value),
                            Double::longBitsToDouble));

    private static final ClassValue<ObjectCodec> KNOWN = new ClassValue<>() {
        @Override
        protected ObjectCodec computeValue(Class<?> type) {
            return of(type, null, List.of());
        }
    };

    static ObjectCodec of(Class<?> type) {
        return KNOWN.get(type);
    }

    private static ObjectCodec of(Class<?> type, @Nullable Length length, List<Class<?>> enclosing) {
        ObjectCodec primitive = PRIMITIVES.get(type);
        if (primitive != null) {
            return primitive;
        }
        if (type == String.class) {
            return text(length == null ? Datatype.STRING : Datatype.text(length.value()));
        }
        if (type.isEnum()) {
            return constants((Enum<?>[]) type.getEnumConstants());
        }
        if (type.isArray() && length != null) {
            return array(type.getComponentType(), length.value(), enclosing);
        }
        if (type.isRecord() && !enclosing.contains(type)) {
            return components(
                    type, Stream.concat(enclosing.stream(), Stream.of(type)).toList());
        }
        throw new H5Exception(
                type.getSimpleName()
                        + " has no HDF5 type; use primitives, strings, enums, records that do not hold themselves, and arrays with @Length");
    }

    void write(@Nullable Object value, Flat to, long at) throws ReflectiveOperationException {
        if (value == null) {
            throw new H5Exception("null is not a value of " + type);
        }
        writer.write(value, to, at);
    }

    private static ObjectCodec bits(Datatype type, ToLongFunction<Object> encode, LongFunction<Object> decode) {
        int size = type.size();
        return new ObjectCodec(
                type,
                (value, to, at) -> to.memory().put(at, size, encode.applyAsLong(value)),
                (from, at) -> decode.apply(from.memory().get(at, size)));
    }

    private static ObjectCodec text(Datatype type) {
        return new ObjectCodec(
                type,
                (value, to, at) -> Texts.put(Names.storable((String) value).getBytes(UTF_8), type, to, at),
                (from, at) -> new String(Texts.get(type, from, at), UTF_8));
    }

    @SuppressWarnings("EnumOrdinal")
    private static ObjectCodec constants(Enum<?>[] constants) {
        Datatype type = Datatype.enumeration(
                constants.length <= 256 ? Datatype.UINT8 : Datatype.UINT16,
                Arrays.stream(constants).map(Enum::name).toArray(String[]::new));
        return bits(type, value -> ((Enum<?>) value).ordinal(), bits -> {
            if (bits >= constants.length) {
                throw new H5Exception("the value " + bits + " is no member of " + type);
            }
            return constants[(int) bits];
        });
    }

    private static ObjectCodec array(Class<?> component, int length, List<Class<?>> enclosing) {
        ObjectCodec base = of(component, null, enclosing);
        long size = base.type.size();
        return new ObjectCodec(
                new Datatype.Array(base.type, Dims.of(length)),
                (value, to, at) -> {
                    if (Array.getLength(value) != length) {
                        throw new H5Exception("an array of " + Array.getLength(value)
                                + " values stands where @Length says " + length);
                    }
                    for (int i = 0; i < length; i++) {
                        base.write(Array.get(value, i), to, at + i * size);
                    }
                },
                (from, at) -> {
                    Object values = Array.newInstance(component, length);
                    for (int i = 0; i < length; i++) {
                        Array.set(values, i, base.reader.read(from, at + i * size));
                    }
                    return values;
                });
    }

    private static ObjectCodec components(Class<?> record, List<Class<?>> enclosing) {
        List<RecordComponent> components = List.of(record.getRecordComponents());
        ObjectCodec[] codecs = components.stream()
                .map(c -> of(c.getType(), c.getAnnotation(Length.class), enclosing))
                .toArray(ObjectCodec[]::new);
        Datatype.Compound type = Datatype.packed(IntStream.range(0, codecs.length)
                .mapToObj(i -> Map.entry(components.get(i).getName(), codecs[i].type))
                .toList());
        int[] offsets = type.fields().stream().mapToInt(Datatype.Field::offset).toArray();
        Method[] accessors =
                components.stream().map(RecordComponent::getAccessor).toArray(Method[]::new);
        Method.setAccessible(accessors, true);
        Constructor<?> canonical = Arrays.stream(record.getDeclaredConstructors())
                .filter(c -> Arrays.equals(
                        c.getParameterTypes(),
                        components.stream().map(RecordComponent::getType).toArray()))
                .findFirst()
                .orElseThrow();
        canonical.setAccessible(true);
        return new ObjectCodec(
                type,
                (value, to, at) -> {
                    for (int i = 0; i < codecs.length; i++) {
                        codecs[i].write(accessors[i].invoke(value), to, at + offsets[i]);
                    }
                },
                (from, at) -> {
                    Object[] values = new Object[codecs.length];
                    for (int i = 0; i < codecs.length; i++) {
                        values[i] = codecs[i].reader.read(from, at + offsets[i]);
                    }
                    return canonical.newInstance(values);
                });
    }
}
