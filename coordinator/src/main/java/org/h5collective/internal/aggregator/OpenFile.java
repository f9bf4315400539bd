package org.h5collective.internal.aggregator;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.h5collective.internal.format.io.Shifted;
import org.h5collective.internal.format.io.Storage;
import org.h5collective.internal.format.structure.GlobalHeap;
import org.h5collective.internal.memory.Flat;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;

/** A file as the aggregators of one node share it. */
public final class OpenFile {
    final Storage storage;
    final boolean writing;
    final GlobalHeap heap;
    /** Partly written chunks, by the slots that the coordinator gave them. */
    final Map<Long, Flat> cache = new ConcurrentHashMap<>();

    private final Map<Integer, CompletableFuture<Long>> leases = new HashMap<>();
    private int users;
    private volatile @Nullable Runnable whenIdle;

    /** @param base the size of the user block */
    public OpenFile(Storage storage, long base, boolean writing) {
        this.storage = Shifted.by(storage, base);
        this.writing = writing;
        this.heap = new GlobalHeap(this.storage);
    }

    synchronized void enter() {
        requireOpen();
        users++;
    }

    void leave() {
        Runnable then;
        synchronized (this) {
            then = --users == 0 ? whenIdle : null;
        }
        if (then != null) {
            then.run();
        }
    }

    void requireOpen() {
        if (whenIdle != null) {
            throw closed();
        }
    }

    /** Stops all work, and calls back once no thread touches the file. */
    void stop(Runnable then) {
        synchronized (this) {
            whenIdle = then;
            users++;
            leases.values().forEach(lease -> lease.completeExceptionally(closed()));
        }
        leave();
    }

    synchronized CompletableFuture<Long> awaitLease(int aggregator) {
        requireOpen();
        CompletableFuture<Long> lease = new CompletableFuture<>();
        leases.put(aggregator, lease);
        return lease;
    }

    synchronized void grant(int aggregator, long address) {
        CompletableFuture<Long> lease = leases.remove(aggregator);
        if (lease != null) {
            lease.complete(address);
        }
    }

    static H5Exception closed() {
        return new H5Exception("the file was closed");
    }
}
