package org.h5collective.internal.format.catalog;

import org.h5collective.internal.format.structure.In;
import org.h5collective.internal.format.structure.Out;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a symbol table, in the order of their names' bytes. A key is the name before it.
 *
 * <pre>offset of the name (8) | object header (8) | 2 for a soft link (4) | 0 (4) | offset of its path (4) | 0 (12)</pre>
 */
final class LinkFormat extends PageFormat<String, Link> {
    private static final int SOFT = 2;

    private final LocalHeap heap;

    LinkFormat(LocalHeap heap) {
        super(true, 8);
        this.heap = heap;
    }

    @Override
    String key(Link link) {
        return link.name;
    }

    /** UTF-8 sorts by code point, which differs from Java's order only where one side has a surrogate. */
    @Override
    int compare(String one, String other) {
        for (int i = 0; i < Math.min(one.length(), other.length()); i++) {
            if (one.charAt(i) != other.charAt(i)) {
                return one.codePointAt(i) - other.codePointAt(i);
            }
        }
        return one.length() - other.length();
    }

    @Override
    void boundary(Out out, @Nullable Link before, @Nullable Link after) {
        out.u64(before == null ? 0 : before.nameOffset);
    }

    @Override
    void encode(Out out, Link link) {
        out.u64(link.nameOffset)
                .u64(link.node == null ? Out.UNDEFINED : link.node.address)
                .u64(link.target == null ? 0 : SOFT)
                .u64(link.targetOffset)
                .u64(0);
    }

    @Override
    Link decode(In in) {
        long nameOffset = in.u64();
        long address = in.u64();
        boolean soft = in.u32() == SOFT;
        long targetOffset = in.skip(4).take(16).u32();
        Link link = new Link(heap.text(nameOffset), null, soft ? heap.text(targetOffset) : null);
        link.address = soft ? Out.UNDEFINED : address;
        link.nameOffset = nameOffset;
        link.targetOffset = soft ? targetOffset : 0;
        return link;
    }
}
