package org.h5collective.internal.format.catalog;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.h5collective.internal.format.structure.Extent;
import org.h5collective.model.H5Exception;

/** File space. Nothing that the last commit uses is handed out, so a crash always finds that commit whole. */
public final class Allocator {
    /** Far beyond any file system, and low enough that sums of addresses cannot overflow. */
    public static final long MAX_FILE = 1L << 60;

    private static final Comparator<Extent> SMALLEST =
            Comparator.comparingLong(Extent::size).thenComparingLong(Extent::address);

    private final NavigableMap<Long, Extent> free = new TreeMap<>();
    private final NavigableSet<Extent> bySize = new TreeSet<>(SMALLEST);
    /** Holes that were handed out since the last commit. */
    private final NavigableMap<Long, Extent> fresh = new TreeMap<>();

    private final List<Extent> retired = new ArrayList<>();
    private long committedEnd;
    private long end;

    Allocator(long end) {
        this.end = end;
        this.committedEnd = end;
    }

    /** Space at or past this address has never been written, and reads as zeros. */
    public long end() {
        return end;
    }

    public long allocate(long size) {
        return allocate(size, 1);
    }

    /** The smallest hole that fits, or else space at the end. */
    public long allocate(long size, long alignment) {
        if (size > MAX_FILE - end) {
            throw new H5Exception("the file would outgrow " + MAX_FILE + " bytes");
        }
        Extent hole = bySize.isEmpty() ? null : bySize.ceiling(new Extent(0, size + alignment - 1));
        long from = hole == null ? end : hole.address();
        long address = (from + alignment - 1) / alignment * alignment;
        if (hole == null) {
            end = address + size;
        } else {
            forget(hole);
            release(address + size, hole.end() - address - size);
            if (address < committedEnd) {
                fresh.merge(address, new Extent(address, size), (old, now) -> old.size() > now.size() ? old : now);
            }
        }
        release(from, address - from);
        return address;
    }

    /** Gives space back: at once if no commit has used it, else when the next commit is durable. */
    public void free(long address, long size) {
        Map.Entry<Long, Extent> recent = fresh.floorEntry(address);
        if (address >= committedEnd || (recent != null && recent.getValue().end() >= address + size)) {
            release(address, size);
        } else {
            retired.add(new Extent(address, size));
        }
    }

    void committed() {
        retired.forEach(extent -> release(extent.address(), extent.size()));
        retired.clear();
        fresh.clear();
        committedEnd = end;
    }

    void release(long address, long size) {
        if (size == 0) {
            return;
        }
        Map.Entry<Long, Extent> last = free.lowerEntry(address + size);
        if (last != null && last.getValue().end() > address) {
            throw new IllegalStateException("the space at " + address + " is freed twice");
        }
        long from = address;
        long to = address + size;
        if (last != null && last.getValue().end() == address) {
            from = last.getKey();
            forget(last.getValue());
        }
        Extent next = free.get(to);
        if (next != null) {
            to = next.end();
            forget(next);
        }
        Extent hole = new Extent(from, to - from);
        free.put(from, hole);
        bySize.add(hole);
    }

    private void forget(Extent hole) {
        free.remove(hole.address());
        bySize.remove(hole);
    }
}
