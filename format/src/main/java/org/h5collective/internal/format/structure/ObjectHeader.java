package org.h5collective.internal.format.structure;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.h5collective.internal.format.io.Storage;
import org.jspecify.annotations.Nullable;

/**
 * The messages of a group or dataset. Versions 1 and 2 are read; version 2 is written, in one piece.
 *
 * <pre>"OHDR" | 2 | flags | size (4) | for each message: type, size (2), flags, body | checksum</pre>
 *
 * @param extents the file space that the header takes
 */
public record ObjectHeader(List<Entry> messages, List<Extent> extents) {
    public static final int NIL = 0;
    public static final int DATASPACE = 1;
    public static final int LINK_INFO = 2;
    public static final int DATATYPE = 3;
    public static final int OLD_FILL_VALUE = 4;
    public static final int FILL_VALUE = 5;
    public static final int LINK = 6;
    public static final int EXTERNAL_FILES = 7;
    public static final int LAYOUT = 8;
    public static final int FILTER_PIPELINE = 11;
    public static final int ATTRIBUTE = 12;
    public static final int OLD_MODIFICATION_TIME = 14;
    public static final int CONTINUATION = 16;
    public static final int SYMBOL_TABLE = 17;
    public static final int MODIFICATION_TIME = 18;
    public static final int ATTRIBUTE_INFO = 21;
    public static final int REFERENCE_COUNT = 22;

    public static final int MAX_MESSAGE = 65_535;

    private static final int SHARED = 2;
    private static final int MAX_PIECES = 100_000;

    /** One message. */
    public record Entry(int type, int flags, In bytes) {
        public In body() {
            return bytes.from(0);
        }

        public boolean shared() {
            return (flags & SHARED) != 0;
        }
    }

    /** Collects messages into a header. */
    public static final class Builder {
        private static final int MESSAGE_HEAD = 4;

        private final Out messages = new Out(96);

        public Builder add(int type, Out body) {
            if (body.size() > MAX_MESSAGE) {
                throw new IllegalArgumentException("a header message of " + body.size() + " bytes");
            }
            // Some readers take a last message of under 8 bytes for a gap.
            int size = Math.max(8 - MESSAGE_HEAD, body.size());
            messages.u8(type).u16(size).u8(0).bytes(body.padTo(size));
            return this;
        }

        public byte[] build() {
            return new Out(messages.size() + 10)
                    .signature("OHDR")
                    .u8(2)
                    .u8(2)
                    .u32(messages.size())
                    .bytes(messages)
                    .checksummed();
        }
    }

    public @Nullable Entry find(int type) {
        for (Entry message : messages) {
            if (message.type == type) {
                return message;
            }
        }
        return null;
    }

    public Entry get(int type) {
        Entry message = find(type);
        if (message == null) {
            throw In.damaged("the object at byte " + extents.get(0).address() + " lacks message " + type);
        }
        return message;
    }

    public static ObjectHeader read(Storage storage, long address) {
        ObjectHeader header = new ObjectHeader(new ArrayList<>(), new ArrayList<>());
        In prefix = In.read(storage, address, 16);
        boolean modern = prefix.startsWith("OHDR");
        int flags = modern ? prefix.skip(5).u8() : 0;
        if (modern) {
            int start = 6 + ((flags & 32) != 0 ? 16 : 0) + ((flags & 16) != 0 ? 4 : 0);
            int width = 1 << (flags & 3);
            long size = start
                    + width
                    + (start + width <= 16 ? prefix.from(start) : In.read(storage, address + start, width))
                            .number(width);
            header.addPiece(storage, new Extent(address, size + 4), start + width, true, flags);
        } else if (prefix.u8() == 1) {
            header.addPiece(storage, new Extent(address, 16 + prefix.skip(7).u32()), 16, false, 0);
        } else {
            throw In.damaged("no object header at byte " + address);
        }
        Set<Long> seen = new HashSet<>();
        for (int i = 0; i < header.messages.size(); i++) {
            if (header.messages.get(i).type == CONTINUATION) {
                In body = header.messages.get(i).body();
                Extent piece = new Extent(body.u64(), body.u64());
                if (!seen.add(piece.address()) || seen.size() > MAX_PIECES) {
                    throw In.damaged("the object header at byte " + address + " has no end");
                }
                header.addPiece(storage, piece, modern ? 4 : 0, modern, flags);
            }
        }
        return header;
    }

    private void addPiece(Storage storage, Extent piece, int start, boolean modern, int flags) {
        extents.add(piece);
        In all = In.read(storage, piece.address(), piece.size());
        In in = modern ? all.verified(piece.size() - 4).skip(start).take(piece.size() - start - 4) : all.skip(start);
        int extra = modern ? ((flags & 4) != 0 ? 2 : 0) : 3;
        while (in.remaining() >= (modern ? 4 : 5) + extra) {
            int type = modern ? in.u8() : in.u16();
            int size = in.u16();
            messages.add(new Entry(type, in.u8(), in.skip(extra).take(size)));
        }
    }

    /** The message that a shared message points to: in practice, a committed datatype. */
    static In resolveShared(Storage storage, In pointer, int type) {
        int version = pointer.u8();
        int kind = pointer.u8();
        if (version == 3 && kind != 2) {
            throw In.unsupported("a message in the shared message heap");
        }
        return read(storage, pointer.skip(version == 1 ? 14 : 0).u64())
                .get(type)
                .body();
    }

    /** The body of a message that may be shared. */
    public static In resolve(Storage storage, Entry message) {
        return message.shared() ? resolveShared(storage, message.body(), message.type) : message.body();
    }
}
