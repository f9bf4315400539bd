package org.h5collective.internal.format.catalog;

import java.util.function.LongConsumer;
import org.h5collective.internal.format.io.Storage;
import org.h5collective.internal.format.structure.In;
import org.h5collective.internal.format.structure.Out;
import org.jspecify.annotations.Nullable;

/**
 * How the pages of a version 1 B-tree are stored. They always take their full size.
 *
 * <pre>"TREE" | kind | level | children (2) | left (8) | right (8) | key | child (8) | key | ... | key</pre>
 *
 * <p>The entries of a chunk index are the children of level 0. Those of a group lie one level lower:
 *
 * <pre>"SNOD" | 1 | 0 | entries (2) | entries</pre>
 */
abstract class PageFormat<K, E> {
    static final int LEFT = 8;
    static final int RIGHT = 16;
    private static final int HEADER = 24;
    private static final int SYMBOLS = 8;
    private static final int SYMBOL_SIZE = 40;

    final int leafLevel;
    private final int keySize;

    PageFormat(boolean group, int keySize) {
        this.leafLevel = group ? -1 : 0;
        this.keySize = keySize;
    }

    abstract K key(E entry);

    abstract int compare(K one, K other);

    /** Encodes the key between two entries. libhdf5 needs it to be the same in every page that has it. */
    abstract void boundary(Out out, @Nullable E before, @Nullable E after);

    abstract void encode(Out out, E entry);

    abstract E decode(In in);

    int capacity(int level) {
        return level < 0 ? SYMBOLS : leafLevel < 0 ? 32 : 64;
    }

    int size(int level) {
        return level < 0 ? 8 + SYMBOLS * SYMBOL_SIZE : HEADER + capacity(level) * (keySize + 8) + keySize;
    }

    /** The used part of a page. */
    Out encode(Page<E> page) {
        Out out = new Out(size(page.level));
        if (page.level < 0) {
            out.signature("SNOD").u16(1).u16(page.count());
            page.entries.forEach(entry -> encode(out, entry));
            return out;
        }
        out.signature("TREE")
                .u8(leafLevel + 1)
                .u8(page.level)
                .u16(page.count())
                .u64(address(page.left))
                .u64(address(page.right));
        E before = page.left == null ? null : page.left.last();
        page.entries.forEach(entry -> encode(out, entry));
        for (Page<E> child : page.children) {
            boundary(out, before, child.first());
            out.u64(child.address);
            before = child.last();
        }
        boundary(out, page.count() == 0 ? null : page.last(), page.right == null ? null : page.right.first());
        return out;
    }

    static long address(@Nullable Page<?> page) {
        return page == null ? Out.UNDEFINED : page.address;
    }

    /** Reads a page, without its children, and hands on their addresses. */
    Page<E> read(Storage storage, long address, boolean symbols, LongConsumer children) {
        In head = In.read(storage, address, 8).expect(symbols ? "SNOD" : "TREE").skip(1);
        Page<E> page = new Page<>(head.u8() - (symbols ? 1 : 0));
        page.address = address;
        long count = head.u16();
        In in = symbols
                ? In.read(storage, address + 8, count * SYMBOL_SIZE)
                : In.read(storage, address + HEADER, count * (keySize + 8));
        for (int i = 0; i < count; i++) {
            if (page.level == leafLevel) {
                page.entries.add(decode(in));
            } else {
                children.accept(in.skip(keySize).u64());
            }
        }
        return page;
    }
}
