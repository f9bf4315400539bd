package org.h5collective.internal.memory;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.h5collective.model.H5Exception;

/**
 * A node's page-aligned direct buffers, within a budget. A task takes all that it needs at once, so tasks cannot
 * deadlock on each other. One that needs more than the whole budget runs alone.
 */
public final class BufferPool implements AutoCloseable {
    public static final int PAGE = 4096;

    private record Slab(ByteBuffer allocation, ByteBuffer aligned) {}

    private final long budget;
    private final Map<Integer, Deque<Slab>> idle = new HashMap<>();
    private long lent;
    private long allocated;
    private boolean closed;

    public BufferPool(long budget) {
        this.budget = budget;
    }

    /** Buffers on loan. Their contents are left over from earlier use. */
    public final class Loan implements AutoCloseable {
        private final List<Slab> slabs = new ArrayList<>();

        public ByteBuffer buffer(int number) {
            return slabs.get(number).aligned.duplicate();
        }

        @Override
        public void close() {
            giveBack(slabs);
        }
    }

    /** Waits until buffers of at least these sizes fit the budget. */
    public synchronized Loan take(long... sizes) throws InterruptedException {
        long total = Arrays.stream(sizes).map(BufferPool::capacityFor).sum();
        while (lent > 0 && lent + total > budget) {
            wait();
        }
        Loan loan = new Loan();
        try {
            for (long size : sizes) {
                int capacity = capacityFor(size);
                Slab slab = idle.computeIfAbsent(capacity, unused -> new ArrayDeque<>())
                        .pollLast();
                loan.slabs.add(slab != null ? slab : allocate(capacity));
                lent += capacity;
            }
        } catch (OutOfMemoryError e) {
            loan.close();
            throw new H5Exception(
                    "no memory for buffers of " + total + " bytes; use smaller chunks or a larger heap", e);
        }
        return loan;
    }

    public synchronized long lentBytes() {
        return lent;
    }

    @Override
    public synchronized void close() {
        closed = true;
        trimTo(0);
    }

    private Slab allocate(int capacity) {
        trimTo(budget - capacity);
        ByteBuffer allocation = ByteBuffer.allocateDirect(capacity + PAGE);
        allocated += capacity;
        return new Slab(allocation, allocation.alignedSlice(PAGE).slice(0, capacity));
    }

    private synchronized void giveBack(List<Slab> slabs) {
        for (Slab slab : slabs) {
            lent -= slab.aligned.capacity();
            requireNonNull(idle.get(slab.aligned.capacity())).addLast(slab);
        }
        slabs.clear();
        trimTo(closed ? 0 : budget);
        notifyAll();
    }

    private void trimTo(long bytes) {
        for (Deque<Slab> slabs : idle.values()) {
            while (allocated > bytes && !slabs.isEmpty()) {
                Slab slab = slabs.removeFirst();
                allocated -= slab.aligned.capacity();
                Memory.free(slab.allocation);
            }
        }
    }

    /** Sizes round up to a quarter of a power of two, so that few sizes serve all. */
    private static int capacityFor(long size) {
        long step = Math.max(16 * PAGE, Long.highestOneBit(size) / 4);
        return Math.toIntExact(Math.max(PAGE, (size + step - 1) / step * step));
    }
}
