package org.h5collective.internal.format.catalog;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.h5collective.internal.format.io.Storage;
import org.h5collective.internal.format.structure.In;
import org.h5collective.internal.format.structure.Out;
import org.jspecify.annotations.Nullable;

/**
 * The names of a group's links. New ones go in place, behind those that the last commit uses; a full heap moves and
 * doubles.
 *
 * <pre>"HEAP" | 0 (4) | size of the data (8) | 1: no free list (8) | address of the data (8) | "" | names, padded to 8</pre>
 */
final class LocalHeap {
    private static final int HEADER = 32;
    private static final int NO_FREE_LIST = 1;

    private final Allocator space;
    private long address = Out.UNDEFINED;
    private long data;
    private long capacity;
    private long used = 8;
    private boolean appendable;
    private @Nullable In loading;

    LocalHeap(Allocator space) {
        this.space = space;
    }

    long address() {
        return address;
    }

    /** Stores the texts of new links in place, if they fit. */
    boolean append(List<Link> links, Commit commit) {
        if (!appendable) {
            return false;
        }
        Out texts = texts(links, used);
        if (used + texts.size() > capacity) {
            return false;
        }
        if (texts.size() > 0) {
            commit.write(data + used, texts.toBytes());
        }
        used += texts.size();
        return true;
    }

    /** Stores the texts of all links in a new place. */
    void rewrite(List<Link> links, Commit commit) {
        Out texts = texts(links, 8);
        used = 8L + texts.size();
        long room = address == Out.UNDEFINED ? used : 2 * used;
        free();
        capacity = room;
        address = space.allocate(HEADER + capacity);
        data = address + HEADER;
        appendable = true;
        commit.write(
                address,
                new Out(Math.toIntExact(HEADER + capacity))
                        .signature("HEAP")
                        .u32(0)
                        .u64(capacity)
                        .u64(NO_FREE_LIST)
                        .u64(data)
                        .u64(0)
                        .bytes(texts)
                        .padTo(Math.toIntExact(HEADER + capacity))
                        .toBytes());
    }

    void free() {
        if (address != Out.UNDEFINED) {
            space.free(address, HEADER);
            space.free(data, capacity);
        }
        address = Out.UNDEFINED;
    }

    /** Makes {@link #text} serve a stored heap while {@code reader} runs. */
    void load(Storage storage, long at, Runnable reader) {
        In header = In.read(storage, at, HEADER).expect("HEAP").skip(4);
        address = at;
        capacity = header.u64();
        appendable = header.u64() == NO_FREE_LIST;
        data = header.u64();
        loading = In.read(storage, data, capacity);
        reader.run();
        loading = null;
    }

    String text(long offset) {
        In in = requireNonNull(loading).from(offset);
        String text = in.name(1);
        used = Math.max(used, (offset + in.position() + 7) & ~7L);
        return text;
    }

    /** @param ours whether the tree is known to point at no other texts than the links' */
    void audit(Audit audit, boolean ours) {
        appendable &= ours;
        if (address != Out.UNDEFINED) {
            audit.used(address, HEADER);
            audit.used(data, capacity);
        }
    }

    private static Out texts(List<Link> links, long start) {
        Out out = new Out();
        for (Link link : links) {
            link.nameOffset = start + out.size();
            out.name(link.name).align(8);
            if (link.target != null) {
                link.targetOffset = start + out.size();
                out.name(link.target).align(8);
            }
        }
        return out;
    }
}
