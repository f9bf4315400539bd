package org.h5collective.internal.aggregator;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.h5collective.data.Schema;
import org.h5collective.internal.format.filter.Pipeline;
import org.h5collective.internal.format.io.Storage;
import org.h5collective.internal.memory.BufferPool;
import org.h5collective.internal.memory.Flat;
import org.h5collective.internal.memory.Heap;
import org.h5collective.internal.memory.Memory;
import org.h5collective.internal.protocol.Domain;
import org.h5collective.internal.protocol.Effort;
import org.h5collective.model.Datatype;
import org.h5collective.model.Filter;
import org.h5collective.model.H5Exception;

/** The buffers, the file and the stopwatches of one domain. */
final class Workspace implements AutoCloseable {

    final OpenFile file;
    /** All that the domain writes. */
    final ByteBuffer output;

    private final Pipeline pipeline;
    private final BufferPool.Loan loan;
    private long storedBytes;
    private long bytesIntoFilters;
    private long bytesFromFilters;
    long exchangeNanos;
    long filterNanos;
    long ioNanos;

    Workspace(OpenFile file, Domain domain, BufferPool buffers, Pipeline pipeline) throws InterruptedException {
        long written = 0;
        int stored = 0;
        long tile = 0;
        long old = 0;
        long spare = 0;
        for (Domain.Task task : domain.tasks()) {
            Domain.Target target = domain.targets().get(task.target());
            List<Filter> filters = target.schema().filters();
            long bytes = bytes(target, task);
            long bound = Pipeline.bound(filters, bytes);
            boolean stores = task.fate() == Domain.Fate.STORE;
            boolean reading = target.purpose() == Domain.Purpose.READ;
            written += stores ? bound + (stored++ == 0 || bytes >= Storage.BULK ? BufferPool.PAGE : 0) : 0;
            tile = Math.max(tile, stores && !filters.isEmpty() ? bytes : 0);
            old = Math.max(old, task.base() == Domain.Base.FILE || reading ? bytes : 0);
            spare = Math.max(
                    spare,
                    filters.isEmpty() || (!stores && task.base() != Domain.Base.FILE)
                            ? 0
                            : Math.max(bound, task.size()));
        }
        this.file = file;
        this.pipeline = pipeline;
        this.loan = buffers.take(written, tile, old, spare, spare);
        this.output = loan.buffer(0);
    }

    static int bytes(Domain.Target target, Domain.Task task) {
        return target.tiling().length(task.tile()) * target.schema().type().size();
    }

    /** The elements in one of the buffers. */
    Flat tile(Datatype type, Memory memory) {
        return new Flat(type, memory, Heap.forType(type, file.heap));
    }

    /** The buffer in which a tile is assembled before its filters. */
    ByteBuffer unfiltered(int bytes) {
        return loan.buffer(1).limit(bytes);
    }

    /** The buffer for a tile's present contents. */
    ByteBuffer present(int bytes) {
        return loan.buffer(2).limit(bytes);
    }

    void encode(Schema schema, ByteBuffer raw) {
        long start = System.nanoTime();
        int before = output.position();
        bytesIntoFilters += raw.remaining();
        pipeline.encode(schema, raw, output, loan.buffer(3), loan.buffer(4));
        bytesFromFilters += output.position() - before;
        filterNanos += System.nanoTime() - start;
    }

    /** Reads and decodes a task's chunk into {@link #present}. */
    void loadChunk(Domain.Target target, Domain.Task task) {
        ByteBuffer raw = present(bytes(target, task));
        if (target.schema().filters().isEmpty()) {
            read(raw, task.address(), false);
            return;
        }
        ByteBuffer stored = loan.buffer(3).limit(task.size());
        read(stored, task.address(), false);
        long start = System.nanoTime();
        try {
            pipeline.decode(target.schema(), task.mask(), stored.flip(), raw, loan.buffer(4));
        } catch (H5Exception e) {
            throw H5Exception.at(target.path() + " at " + target.tiling().origin(task.tile()), e);
        }
        filterNanos += System.nanoTime() - start;
    }

    /** Reads a range of a task's window into the same range of {@link #present}. */
    void loadWindow(Domain.Target target, Domain.Task task, int from, int to) {
        int size = target.schema().type().size();
        read(present(to * size).position(from * size), address(target, task) + (long) from * size, file.writing);
    }

    static long address(Domain.Target target, Domain.Task task) {
        return target.address()
                + task.tile()
                        * target.tiling().elements()
                        * target.schema().type().size();
    }

    void write(ByteBuffer bytes, long address, boolean streaming) throws IOException {
        long start = System.nanoTime();
        file.requireOpen();
        storedBytes += bytes.remaining();
        file.storage.writeBulk(bytes, address, streaming);
        ioNanos += System.nanoTime() - start;
    }

    /** @param growing whether the file may end early, because a commit has yet to extend it with zeros */
    private void read(ByteBuffer into, long address, boolean growing) {
        long start = System.nanoTime();
        storedBytes += file.writing ? 0 : into.remaining();
        try {
            if (growing) {
                file.storage.readAvailable(into, address);
            } else {
                file.storage.read(into, address);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Memory.of(into).clear(0, into.remaining());
        ioNanos += System.nanoTime() - start;
    }

    Effort effort() {
        return new Effort(storedBytes, bytesIntoFilters, bytesFromFilters, exchangeNanos, filterNanos, ioNanos);
    }

    @Override
    public void close() {
        loan.close();
    }
}
