package org.h5collective.internal.plan;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.h5collective.internal.format.catalog.Dataset;
import org.h5collective.model.Dims;
import org.jspecify.annotations.Nullable;

/** The coordinator's record of the partly written chunks that nodes hold for one file, oldest first. */
final class ChunkCache {
    /** What the record and the node's entry take besides the values. */
    private static final int OVERHEAD = 256;

    record Key(Dataset dataset, Dims origin) {}

    static final class Entry {
        final Key key;
        final long slot;
        final long bytes;
        int node;
        /** The elements written so far. It only decides when the chunk is stored, so it need not be exact. */
        long filled;

        long round;

        Entry(Key key, long slot, long bytes, int node) {
            this.key = key;
            this.slot = slot;
            this.bytes = bytes;
            this.node = node;
        }
    }

    private final long[] room;
    private final Map<Key, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);
    private long slots;

    /** @param room the bytes that each node has left, shared by all files */
    ChunkCache(long[] room) {
        this.room = room;
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    @Nullable
    Entry get(Key key) {
        return entries.get(key);
    }

    List<Entry> all() {
        return List.copyOf(entries.values());
    }

    /** A place on a node, made if need be by evicting chunks that this round has not used; null if there is none. A node that is found {@code full} is not searched again. */
    @Nullable
    Entry admit(Key key, int node, long chunkBytes, long round, BitSet full, Consumer<Entry> evict) {
        long bytes = chunkBytes + OVERHEAD;
        List<Entry> victims = new ArrayList<>();
        long freed = 0;
        for (Iterator<Entry> oldest = entries.values().iterator(); room[node] + freed < bytes; ) {
            Entry entry = oldest.hasNext() && !full.get(node) ? oldest.next() : null;
            if (entry == null || entry.round == round) {
                full.set(node);
                return null;
            }
            if (entry.node == node) {
                victims.add(entry);
                freed += entry.bytes;
            }
        }
        victims.forEach(this::remove);
        victims.forEach(evict);
        Entry entry = new Entry(key, ++slots, bytes, node);
        room[node] -= bytes;
        entries.put(key, entry);
        return entry;
    }

    void remove(Entry entry) {
        entries.remove(entry.key);
        room[entry.node] += entry.bytes;
    }

    void move(int from, int to) {
        for (Entry entry : entries.values()) {
            if (entry.node == from) {
                entry.node = to;
                room[to] -= entry.bytes;
            }
        }
    }
}
