package org.h5collective.internal.format.source;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.h5collective.data.Schema;
import org.h5collective.internal.format.catalog.Chunk;
import org.h5collective.internal.format.filter.Pipeline;
import org.h5collective.internal.format.io.Storage;
import org.h5collective.internal.memory.BufferPool;
import org.h5collective.internal.memory.Memory;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;

/** The most recently used chunks and heap collections of all sources, and the means to decode more. */
public final class DecodedChunks implements AutoCloseable {
    private static final int OVERHEAD = 256;

    private static final class Entry {
        @Nullable
        Object value;

        long bytes;
    }

    private final long budget;
    private final BufferPool buffers;
    private final Map<Object, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);
    private final Queue<Pipeline> pipelines = new ConcurrentLinkedQueue<>();
    private long held;

    public DecodedChunks() {
        this.budget = Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 6);
        this.buffers = new BufferPool(budget / 2);
    }

    <T> T get(Object key, Class<T> type, Supplier<T> loader, ToLongFunction<T> size) {
        Entry entry;
        synchronized (this) {
            entry = entries.computeIfAbsent(key, unused -> new Entry());
        }
        synchronized (entry) {
            if (entry.value == null) {
                T value = loader.get();
                admit(key, entry, OVERHEAD + size.applyAsLong(value));
                entry.value = value;
            }
            return type.cast(entry.value);
        }
    }

    Memory decode(Storage storage, Schema schema, Chunk chunk) {
        int bytes =
                (int) requireNonNull(schema.chunks()).elements() * schema.type().size();
        long bound = Math.max(chunk.size(), Pipeline.bound(schema.filters(), bytes));
        Pipeline pipeline = Objects.requireNonNullElseGet(pipelines.poll(), Pipeline::new);
        try (BufferPool.Loan loan = buffers.take(bound, bound, bytes)) {
            ByteBuffer stored = loan.buffer(0).limit(chunk.size());
            storage.read(stored, chunk.address());
            pipeline.decode(schema, chunk.mask(), stored.flip(), loan.buffer(2).limit(bytes), loan.buffer(1));
            return Memory.ofArray(Memory.of(loan.buffer(2)).bytes(0, bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new H5Exception("interrupted", e);
        } finally {
            pipelines.add(pipeline);
        }
    }

    private synchronized void admit(Object key, Entry entry, long bytes) {
        for (Iterator<Entry> oldest = entries.values().iterator(); held + bytes > budget && oldest.hasNext(); ) {
            long freed = oldest.next().bytes;
            if (freed > 0) {
                oldest.remove();
            }
            held -= freed;
        }
        entry.bytes = bytes;
        entries.put(key, entry);
        held += bytes;
    }

    @Override
    public void close() {
        pipelines.forEach(Pipeline::close);
        buffers.close();
    }
}
