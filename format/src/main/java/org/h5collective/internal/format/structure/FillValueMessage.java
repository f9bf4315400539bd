package org.h5collective.internal.format.structure;

import org.h5collective.data.Schema;
import org.h5collective.data.Value;
import org.h5collective.internal.format.io.Storage;

/**
 * What unwritten elements read as.
 *
 * <pre>3 | flags: when space is allocated (2 bits), when it is filled (2), undefined, defined | size (4) | value</pre>
 */
public final class FillValueMessage {
    private static final int ALLOCATE_LATE = 2;
    private static final int ALLOCATE_BY_CHUNK = 3;
    private static final int FILL_IF_SET = 2 << 2;
    private static final int DEFINED = 0x20;

    private FillValueMessage() {}

    public static Out encode(Schema schema) {
        int flags = (schema.chunks() == null ? ALLOCATE_LATE : ALLOCATE_BY_CHUNK)
                | (schema.type().variable() ? 0 : FILL_IF_SET);
        Value fill = schema.fill();
        return fill.blank()
                ? new Out().u8(3).u8(flags)
                : new Out().u8(3).u8(flags | DEFINED).u32(fill.bytes().length).bytes(fill.bytes());
    }

    /** The stored value, or no bytes for the default. */
    public static byte[] decode(Storage storage, ObjectHeader header) {
        ObjectHeader.Entry modern = header.find(ObjectHeader.FILL_VALUE);
        ObjectHeader.Entry message = modern != null ? modern : header.find(ObjectHeader.OLD_FILL_VALUE);
        if (message == null) {
            return new byte[0];
        }
        In in = ObjectHeader.resolve(storage, message);
        boolean defined = modern == null || (in.u8() < 3 ? in.skip(2).u8() != 0 : (in.u8() & DEFINED) != 0);
        return defined ? in.bytes(Math.max(0, (int) in.u32())) : new byte[0];
    }
}
