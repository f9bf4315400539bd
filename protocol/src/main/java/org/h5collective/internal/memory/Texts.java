package org.h5collective.internal.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.h5collective.model.Datatype;
import org.h5collective.model.H5Exception;

/** Reads and writes the bytes of fixed and variable-length strings. */
public final class Texts {
    private Texts() {}

    public static boolean holds(Datatype type) {
        return type instanceof Datatype.Text || type instanceof Datatype.VarText;
    }

    /** The string at a byte position, without its padding. */
    public static byte[] get(Datatype type, Flat from, long at) {
        Memory memory = from.memory();
        if (!(type instanceof Datatype.Text fixed)) {
            return from.heap().get(memory, at, 1);
        }
        int length = fixed.size();
        if (fixed.padding() == Datatype.Padding.NULL_TERMINATED) {
            length = 0;
            while (length < fixed.size() && memory.getByte(at + length) != 0) {
                length++;
            }
        } else {
            while (length > 0 && memory.getByte(at + length - 1) == padding(fixed)) {
                length--;
            }
        }
        return memory.bytes(at, length);
    }

    public static void put(byte[] text, Datatype type, Flat to, long at) {
        if (!(type instanceof Datatype.Text fixed)) {
            to.heap().put(text, to.memory(), at, 1);
            return;
        }
        if (text.length > fixed.size()) {
            throw new H5Exception("the string \"" + new String(text, 0, Math.min(text.length, 80), UTF_8) + "\" has "
                    + text.length + " bytes and does not fit " + type);
        }
        byte[] padded = Arrays.copyOf(text, fixed.size());
        Arrays.fill(padded, text.length, padded.length, padding(fixed));
        to.memory().put(at, padded);
    }

    private static byte padding(Datatype.Text type) {
        return type.padding() == Datatype.Padding.SPACE_PADDED ? (byte) ' ' : 0;
    }
}
