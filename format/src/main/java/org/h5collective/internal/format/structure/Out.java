package org.h5collective.internal.format.structure;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.jhdf.checksum.ChecksumUtils;
import java.util.Arrays;

/** Little-endian bytes under construction. */
public final class Out {
    /** The address of something that does not exist. */
    public static final long UNDEFINED = -1;

    private byte[] bytes;
    private int size;

    public Out() {
        this(32);
    }

    public Out(int capacity) {
        this.bytes = new byte[capacity];
    }

    public int size() {
        return size;
    }

    public Out u8(int value) {
        int at = grow(1);
        bytes[at] = (byte) value;
        return this;
    }

    public Out u16(int value) {
        return number(value, 2);
    }

    public Out u32(long value) {
        return number(value, 4);
    }

    public Out u64(long value) {
        return number(value, 8);
    }

    public Out number(long value, int width) {
        int at = grow(width);
        byte[] into = bytes;
        for (long rest = value; at < size; rest >>>= 8) {
            into[at++] = (byte) rest;
        }
        return this;
    }

    public Out bytes(byte[] more) {
        int at = grow(more.length);
        System.arraycopy(more, 0, bytes, at, more.length);
        return this;
    }

    public Out bytes(Out more) {
        int at = grow(more.size);
        System.arraycopy(more.bytes, 0, bytes, at, more.size);
        return this;
    }

    public Out signature(String letters) {
        return bytes(letters.getBytes(US_ASCII));
    }

    /** A null-terminated name. */
    public Out name(String name) {
        return bytes(name.getBytes(UTF_8)).u8(0);
    }

    /** Zeros up to a total size. */
    public Out padTo(int total) {
        grow(total - size);
        return this;
    }

    public Out align(int multiple) {
        return padTo((size + multiple - 1) / multiple * multiple);
    }

    /** All bytes, and then their checksum. */
    byte[] checksummed() {
        return new Out(size + 4)
                .bytes(this)
                .u32(ChecksumUtils.checksum(toBytes()))
                .toBytes();
    }

    public byte[] toBytes() {
        return size == bytes.length ? bytes : Arrays.copyOf(bytes, size);
    }

    private int grow(int more) {
        int at = size;
        size = Math.addExact(size, more);
        if (size > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size, 2 * bytes.length));
        }
        return at;
    }
}
