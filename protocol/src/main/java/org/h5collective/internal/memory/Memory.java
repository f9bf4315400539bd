package org.h5collective.internal.memory;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;
import sun.misc.Unsafe;

/**
 * A bounds-checked, little-endian view of bytes in any primitive array, buffer or mapping. It lets one loop serve
 * every element type, and arrays of over 2 GiB. All use of {@code Unsafe} is here.
 */
@SuppressWarnings({"deprecation", "removal"})
public final class Memory {
    private static final Unsafe UNSAFE = unsafe();
    private static final long BUFFER_ADDRESS = offsetOf(Buffer.class, "address");
    private static final long BUFFER_ARRAY = offsetOf(ByteBuffer.class, "hb");

    /** Below this, a loop of words beats the call into the JVM's copy routine. */
    private static final int SHORT_COPY = 128;

    private final @Nullable Object array;
    private final long address;
    private final long size;

    /** Keeps native memory alive. */
    private final @Nullable Object owner;

    private Memory(@Nullable Object array, long address, long size, @Nullable Object owner) {
        this.array = array;
        this.address = address;
        this.size = size;
        this.owner = owner;
    }

    /** A view of a primitive array. */
    public static Memory ofArray(Object array) {
        Class<?> type = array.getClass();
        if (!type.isArray() || !type.getComponentType().isPrimitive()) {
            throw new IllegalArgumentException("not a primitive array: " + type);
        }
        long bytes = (long) Array.getLength(array) * UNSAFE.arrayIndexScale(type);
        return new Memory(array, UNSAFE.arrayBaseOffset(type), bytes, null);
    }

    /** A view of the buffer's remaining bytes. */
    public static Memory of(ByteBuffer buffer) {
        return new Memory(
                UNSAFE.getObject(buffer, BUFFER_ARRAY),
                UNSAFE.getLong(buffer, BUFFER_ADDRESS) + buffer.position(),
                buffer.remaining(),
                buffer);
    }

    /** A view of native memory that stays valid while {@code owner} is reachable. */
    public static Memory ofNative(long address, long size, Object owner) {
        return new Memory(null, address, size, owner);
    }

    /** Zeroed memory on the Java heap. */
    public static Memory allocate(long size) {
        return ofArray(new long[Math.toIntExact((size + 7) / 8)]).slice(0, size);
    }

    static void free(ByteBuffer direct) {
        UNSAFE.invokeCleaner(direct);
    }

    public long size() {
        return size;
    }

    public Memory slice(long at, long length) {
        return new Memory(array, checked(at, length), length, owner);
    }

    public long getLong(long at) {
        return UNSAFE.getLong(array, checked(at, 8));
    }

    public void putLong(long at, long value) {
        UNSAFE.putLong(array, checked(at, 8), value);
    }

    public int getInt(long at) {
        return UNSAFE.getInt(array, checked(at, 4));
    }

    public void putInt(long at, int value) {
        UNSAFE.putInt(array, checked(at, 4), value);
    }

    byte getByte(long at) {
        return UNSAFE.getByte(array, checked(at, 1));
    }

    void putByte(long at, byte value) {
        UNSAFE.putByte(array, checked(at, 1), value);
    }

    /** The 1, 2, 4 or 8 bytes at a place, zero-extended. */
    public long get(long at, int bytes) {
        return switch (bytes) {
            case 8 -> getLong(at);
            case 4 -> Integer.toUnsignedLong(getInt(at));
            case 2 -> Short.toUnsignedLong(UNSAFE.getShort(array, checked(at, 2)));
            default -> Byte.toUnsignedLong(getByte(at));
        };
    }

    public void put(long at, int bytes, long value) {
        switch (bytes) {
            case 8 -> putLong(at, value);
            case 4 -> putInt(at, (int) value);
            case 2 -> UNSAFE.putShort(array, checked(at, 2), (short) value);
            default -> putByte(at, (byte) value);
        }
    }

    public byte[] bytes(long at, int length) {
        long from = checked(at, length);
        byte[] bytes = new byte[length];
        UNSAFE.copyMemory(array, from, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, length);
        return bytes;
    }

    public void put(long at, byte[] bytes) {
        UNSAFE.copyMemory(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, array, checked(at, bytes.length), bytes.length);
    }

    public void clear(long at, long length) {
        long start = checked(at, length);
        UNSAFE.setMemory(array, start, Math.min(length, SHORT_COPY), (byte) 0);
        repeat(at, Math.min(length, SHORT_COPY), length);
    }

    /** Repeats the first {@code unit} bytes at a place until they cover {@code length}. */
    public void repeat(long at, long unit, long length) {
        for (long done = unit; done < length; ) {
            long step = Math.min(length - done, Math.min(done, Math.max(unit, 16_384 / unit * unit)));
            copy(at, this, at + done, step);
            done += step;
        }
    }

    public void copy(long at, Memory to, long toAt, long length) {
        copy(array, checked(at, length), to.array, to.checked(toAt, length), length);
    }

    /** Copies {@code repeat} runs that lie a stride apart on each side. */
    public void copy(long at, long stride, Memory to, long toAt, long toStride, long length, long repeat) {
        if (repeat == 0) {
            return;
        }
        long from = checked(at, Math.multiplyExact(repeat - 1, stride) + length);
        long into = to.checked(toAt, Math.multiplyExact(repeat - 1, toStride) + length);
        Object source = array;
        Object target = to.array;
        // Each short length has its own loop, because with one for all the branches would cost more than the bytes.
        if (length == 1) {
            for (long run = 0; run < repeat; run++, from += stride, into += toStride) {
                UNSAFE.putByte(target, into, UNSAFE.getByte(source, from));
            }
        } else if (length >= 4 && length < 8) {
            copyHalfWords(source, from, stride, target, into, toStride, length - 4, repeat);
        } else if (length >= 8 && length <= 16) {
            copyWords(source, from, stride, target, into, toStride, length - 8, repeat);
        } else {
            for (long run = 0; run < repeat; run++, from += stride, into += toStride) {
                copy(source, from, target, into, length);
            }
        }
    }

    /** Copies item {@code places[i]} to item {@code toPlaces[i]}, for each i in a range. */
    void permute(int[] places, Memory to, int[] toPlaces, int first, int end, long itemSize) {
        // With all in locals, the processor can wait for many cache misses at once.
        Object source = array;
        Object target = to.array;
        long from = address;
        long into = to.address;
        long items = size / itemSize;
        long toItems = to.size / itemSize;
        for (int i = first; i < end; i++) {
            copy(
                    source,
                    from + Objects.checkIndex(places[i], items) * itemSize,
                    target,
                    into + Objects.checkIndex(toPlaces[i], toItems) * itemSize,
                    itemSize);
        }
    }

    /** Each run is two words that may overlap, the second at {@code tail}. */
    private static void copyWords(
            @Nullable Object source,
            long from,
            long stride,
            @Nullable Object target,
            long into,
            long toStride,
            long tail,
            long repeat) {
        for (long run = 0, in = from, out = into; run < repeat; run++, in += stride, out += toStride) {
            UNSAFE.putLong(target, out, UNSAFE.getLong(source, in));
            UNSAFE.putLong(target, out + tail, UNSAFE.getLong(source, in + tail));
        }
    }

    private static void copyHalfWords(
            @Nullable Object source,
            long from,
            long stride,
            @Nullable Object target,
            long into,
            long toStride,
            long tail,
            long repeat) {
        for (long run = 0, in = from, out = into; run < repeat; run++, in += stride, out += toStride) {
            UNSAFE.putInt(target, out, UNSAFE.getInt(source, in));
            UNSAFE.putInt(target, out + tail, UNSAFE.getInt(source, in + tail));
        }
    }

    private static void copy(@Nullable Object source, long from, @Nullable Object target, long into, long length) {
        if (length == 8) {
            UNSAFE.putLong(target, into, UNSAFE.getLong(source, from));
        } else if (length == 4) {
            UNSAFE.putInt(target, into, UNSAFE.getInt(source, from));
        } else if (length > SHORT_COPY) {
            UNSAFE.copyMemory(source, from, target, into, length);
        } else {
            int done = 0;
            for (; done + 8 <= (int) length; done += 8) {
                UNSAFE.putLong(target, into + done, UNSAFE.getLong(source, from + done));
            }
            for (; done < (int) length; done++) {
                UNSAFE.putByte(target, into + done, UNSAFE.getByte(source, from + done));
            }
        }
    }

    /** The first byte at which two ranges differ, or -1. */
    public long mismatch(long at, Memory other, long otherAt, long length) {
        long done = 0;
        while (done + 8 <= length && getLong(at + done) == other.getLong(otherAt + done)) {
            done += 8;
        }
        while (done < length && getByte(at + done) == other.getByte(otherAt + done)) {
            done++;
        }
        return done == length ? -1 : done;
    }

    private long checked(long at, long length) {
        return address + Objects.checkFromIndexSize(at, length, size);
    }

    private static Unsafe unsafe() {
        if (!ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN)) {
            throw new H5Exception("h5collective needs a little-endian processor");
        }
        try {
            Field field = Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            return (Unsafe) field.get(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this JVM has no sun.misc.Unsafe", e);
        }
    }

    private static long offsetOf(Class<?> type, String field) {
        try {
            return UNSAFE.objectFieldOffset(type.getDeclaredField(field));
        } catch (NoSuchFieldException e) {
            throw new LinkageError("this JVM's buffers have no field " + field, e);
        }
    }
}
