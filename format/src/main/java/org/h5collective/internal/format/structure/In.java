package org.h5collective.internal.format.structure;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.jhdf.checksum.ChecksumUtils;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import org.h5collective.internal.format.io.Storage;
import org.h5collective.model.H5Exception;

/** Little-endian bytes of a file, being decoded. Anything that runs past their end is reported as damage. */
public final class In {
    private static final int MAX_STRUCTURE = 1 << 30;

    private final ByteBuffer bytes;
    private final long address;

    public In(ByteBuffer bytes, long address) {
        this.bytes = bytes.slice().order(ByteOrder.LITTLE_ENDIAN);
        this.address = address;
    }

    public static In read(Storage storage, long address, long length) {
        try {
            if (address < 0
                    || length < 0
                    || length > MAX_STRUCTURE
                    || (length > 65_536 && length > storage.size() - address)) {
                throw damaged("a structure of " + length + " bytes at byte " + address + " lies outside the file");
            }
            ByteBuffer bytes = ByteBuffer.allocate((int) length);
            storage.read(bytes, address);
            return new In(bytes.flip(), address);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static H5Exception damaged(String what) {
        return new H5Exception("the file is damaged: " + what);
    }

    public static H5Exception unsupported(String what) {
        return new H5Exception("h5collective cannot read " + what);
    }

    /** The file address of the next byte. */
    public long address() {
        return address + bytes.position();
    }

    public int position() {
        return bytes.position();
    }

    public int remaining() {
        return bytes.remaining();
    }

    public int u8() {
        return (int) number(1);
    }

    public int u16() {
        return (int) number(2);
    }

    public long u32() {
        return number(4);
    }

    public long u64() {
        return bytes.getLong(advance(8));
    }

    /** A 4-byte size or count. */
    public int size() {
        long size = u32();
        if (size > Integer.MAX_VALUE) {
            throw damaged("a size of " + size + " near byte " + address());
        }
        return (int) size;
    }

    public long number(int width) {
        int at = advance(width);
        long value = 0;
        for (int i = 0; i < Math.min(width, 8); i++) {
            value |= (bytes.get(at + i) & 255L) << (8 * i);
        }
        return value;
    }

    public byte[] bytes(long length) {
        int at = advance(length);
        byte[] copy = new byte[(int) length];
        bytes.get(at, copy);
        return copy;
    }

    /** The next bytes, to be decoded on their own. */
    public In take(long length) {
        int at = advance(length);
        return new In(bytes.slice(at, (int) length), address + at);
    }

    /** The bytes from an offset on, wherever this reader stands. */
    public In from(long offset) {
        In rest = new In(bytes.duplicate().clear(), address).skip(offset);
        return rest.take(rest.remaining());
    }

    public In skip(long length) {
        advance(length);
        return this;
    }

    public boolean startsWith(String signature) {
        return remaining() >= signature.length()
                && bytes.slice(position(), signature.length()).equals(US_ASCII.encode(signature));
    }

    public In expect(String signature) {
        if (!startsWith(signature)) {
            throw damaged("no " + signature + " signature at byte " + address());
        }
        return skip(signature.length());
    }

    /** Checks the checksum that follows the first {@code length} bytes. */
    In verified(long length) {
        if ((int) from(length).u32() != ChecksumUtils.checksum(from(0).bytes(length))) {
            throw damaged("wrong checksum of the structure at byte " + address);
        }
        return this;
    }

    /** A null-terminated name, with the padding that brings it to a multiple of some bytes. */
    public String name(int multiple) {
        int length = 0;
        while (length < remaining() && bytes.get(position() + length) != 0) {
            length++;
        }
        String name = text(length);
        skip(multiple - length % multiple);
        return name;
    }

    public String text(long length) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes(length))).toString();
        } catch (CharacterCodingException e) {
            throw unsupported("a name that is not UTF-8, before byte " + address());
        }
    }

    private int advance(long length) {
        if (length < 0 || length > bytes.remaining()) {
            throw damaged("the structure at byte " + address + " is cut short");
        }
        int at = bytes.position();
        bytes.position(at + (int) length);
        return at;
    }
}
