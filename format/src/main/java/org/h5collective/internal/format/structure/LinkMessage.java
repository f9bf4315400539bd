package org.h5collective.internal.format.structure;

import org.jspecify.annotations.Nullable;

/**
 * A link of a group in the newer format, for reading.
 *
 * @param address the object of a hard link
 * @param target the path of a soft link; a link with neither leads out of the file
 */
public record LinkMessage(
        String name, long address, @Nullable String target) {
    public static LinkMessage decode(In in) {
        int flags = in.skip(1).u8();
        int type = (flags & 8) != 0 ? in.u8() : 0;
        in.skip(((flags & 4) != 0 ? 8L : 0L) + ((flags & 16) != 0 ? 1 : 0));
        String name = in.text(in.number(1 << (flags & 3)));
        return new LinkMessage(name, type == 0 ? in.u64() : Out.UNDEFINED, type == 1 ? in.text(in.u16()) : null);
    }
}
