package org.h5collective.internal.aggregator;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import org.h5collective.data.Schema;
import org.h5collective.internal.format.io.Storage;
import org.h5collective.internal.format.structure.GlobalHeap;
import org.h5collective.internal.memory.BufferPool;
import org.h5collective.internal.memory.Elements;
import org.h5collective.internal.memory.Flat;
import org.h5collective.internal.memory.Memory;
import org.h5collective.internal.protocol.Domain;
import org.h5collective.internal.protocol.Exchange;
import org.h5collective.internal.tiling.Analysis;
import org.h5collective.internal.tiling.RunSink;
import org.h5collective.model.Datatype;
import org.h5collective.model.Selection;

/** Assembles and filters the tiles of a domain in one buffer, and writes that in as few calls as it can. */
final class DomainWriter {
    /** A gap of up to this many bytes is read and written back, rather than costing a call of its own. */
    private static final int SIEVE = 64 << 10;

    /** A gap of up to this many elements is filled with one copy. */
    private static final int SHORT_GAP = 64;

    /** A range of the output. A chunk has its task; a part of a window has its address. */
    private record Span(int task, long address, int from, int to) {}

    private final Domain domain;
    private final Workspace work;
    private final Assembly assembly;
    private final Exchange.Pieces pieces;
    private final LongUnaryOperator lease;
    private final ByteBuffer output;
    private final List<Span> windows = new ArrayList<>();
    private final List<Span> chunks = new ArrayList<>();
    private boolean filtered;

    /** @param lease takes a size and returns the address of that much new file space */
    DomainWriter(Domain domain, Workspace work, Assembly assembly, Exchange.Pieces pieces, LongUnaryOperator lease) {
        this.domain = domain;
        this.work = work;
        this.assembly = assembly;
        this.pieces = pieces;
        this.lease = lease;
        this.output = work.output;
    }

    List<Domain.Stored> run() throws IOException {
        for (int number = 0; number < domain.tasks().size(); number++) {
            work.file.requireOpen();
            Domain.Task task = domain.tasks().get(number);
            Domain.Target target = domain.targets().get(task.target());
            if (task.fate() == Domain.Fate.DISCARD) {
                work.file.cache.remove(task.slot());
            } else if (target.schema().chunks() == null) {
                window(target, task);
            } else {
                chunk(target, task, number);
            }
        }
        pieces.flush();
        write(windows);
        long bytes = chunks.stream().mapToLong(span -> span.to - span.from).sum();
        long address = bytes == 0 ? 0 : lease.applyAsLong(bytes);

        List<Domain.Stored> stored = new ArrayList<>(chunks.size());
        for (int i = 0; i < chunks.size(); i++) {
            Span span = chunks.get(i);
            stored.add(new Domain.Stored(span.task, address, span.to - span.from));
            chunks.set(i, new Span(span.task, address, span.from, span.to));
            address += span.to - span.from;
        }
        write(chunks);
        return stored;
    }

    private void window(Domain.Target target, Domain.Task task) throws IOException {
        int bytes = Workspace.bytes(target, task);
        if (output.position() == 0 || bytes >= Storage.BULK) {
            // Direct I/O needs the bytes to lie in the pages of the output as they will in those of the file.
            output.position(output.position()
                    + (int) ((Workspace.address(target, task) - output.position()) & (BufferPool.PAGE - 1)));
        }
        int start = output.position();
        Datatype type = target.schema().type();
        Flat tile = work.tile(type, Memory.of(output).slice(0, bytes));
        output.position(start + bytes);
        gather(task, tile);
        Coverage covered = assembly.covered;
        int length = (int) tile.count();
        boolean whole = covered.count() == length || task.base() == Domain.Base.FILL || type.variable();
        for (int from = whole ? 0 : covered.next(true, 0, length); from < length; ) {
            int to = whole ? length : covered.next(false, from, length);
            for (int next = covered.next(true, to, length);
                    next < length && (long) (next - to) * type.size() <= SIEVE;
                    next = covered.next(true, to, length)) {
                to = covered.next(false, next, length);
            }
            if (covered.count() < length && covered.next(false, from, to) < to) {
                if (task.base() == Domain.Base.FILE) {
                    work.loadWindow(target, task, from, to);
                }
                fillGaps(target, tile, task.base() == Domain.Base.FILE, from, to);
            }
            windows.add(new Span(
                    0,
                    Workspace.address(target, task) + (long) from * type.size(),
                    start + from * type.size(),
                    start + to * type.size()));
            from = covered.next(true, to, length);
        }
        storeHeap(tile);
    }

    private void chunk(Domain.Target target, Domain.Task task, int number) throws IOException {
        Schema schema = target.schema();
        int bytes = Workspace.bytes(target, task);
        if (task.fate() == Domain.Fate.KEEP) {
            Flat kept = work.file.cache.computeIfAbsent(
                    task.slot(),
                    slot -> Flat.allocate(schema.type(), target.tiling().elements()));
            assemble(target, task, kept);
            return;
        }
        int start = output.position();
        boolean plain = schema.filters().isEmpty();
        filtered |= !plain;
        Consumer<ByteBuffer> copy = plain || task.base() != Domain.Base.FILL ? null : pieces.stored(task);
        if (copy != null) {
            copy.accept(output);
        } else {
            ByteBuffer raw = plain ? output.slice(start, bytes) : work.unfiltered(bytes);
            Flat tile = work.tile(schema.type(), Memory.of(raw));
            if (task.base() == Domain.Base.CACHE) {
                requireNonNull(work.file.cache.remove(task.slot())).copy(0, tile, 0, tile.count());
            }
            assemble(target, task, tile);
            storeHeap(tile);
            if (plain) {
                output.position(start + bytes);
            } else {
                work.encode(schema, raw);
            }
        }
        chunks.add(new Span(number, 0, start, output.position()));
    }

    /** Makes a chunk whole. Outside the dataset's shape it always holds the fill value, ready for the dataset to grow. */
    private void assemble(Domain.Target target, Domain.Task task, Flat tile) throws IOException {
        int length = (int) tile.count();
        gather(task, tile);
        if (task.base() == Domain.Base.FILE
                && assembly.covered.count() < target.tiling().inside(task.tile())) {
            work.loadChunk(target, task);
            fillGaps(target, tile, true, 0, length);
        } else if (task.base() != Domain.Base.CACHE) {
            fillGaps(target, tile, false, 0, length);
        }
        if (target.purpose() == Domain.Purpose.TRIM) {
            // With the inside marked as covered, the gaps are the outside.
            new Analysis().pattern(Selection.all(), target.tiling()).runs(task.tile(), tile, new RunSink() {
                @Override
                public void run(
                        int at, int run, int repeat, int atStride, Elements values, long index, long indexStride) {
                    assembly.covered.claim(at, run, repeat, atStride);
                }

                @Override
                public void points(int[] at, Elements values, int[] index, int from, int to) {
                    assembly.covered.claim(at, from, to);
                }
            });
            fillGaps(target, tile, false, 0, length);
        }
    }

    private void gather(Domain.Task task, Flat tile) throws IOException {
        long start = System.nanoTime();
        assembly.gather(domain, task, tile, pieces);
        work.exchangeNanos += System.nanoTime() - start;
    }

    private void fillGaps(Domain.Target target, Flat tile, boolean fromPresent, int from, int to) {
        if (assembly.covered.count() == tile.count()) {
            return;
        }
        if (fromPresent) {
            Flat present = new Flat(
                    tile.type(), Memory.of(work.present((int) tile.memory().size())), tile.heap());
            assembly.covered.gaps(from, to, (start, end) -> present.copy(start, tile, start, (long) end - start));
        } else {
            Flat one =
                    new Flat(tile.type(), Memory.ofArray(target.schema().fill().bytes()), tile.heap());
            int many = (int) Math.min(SHORT_GAP, tile.count() - assembly.covered.count());
            Flat fill = tile.type().size() > SHORT_GAP
                    ? one
                    : new Flat(
                            tile.type(),
                            Memory.allocate((long) many * tile.type().size()),
                            tile.heap());
            fill.fill(0, fill.count(), one);
            assembly.covered.gaps(from, to, (start, end) -> {
                if (end - start <= fill.count()) {
                    fill.copy(0, tile, start, (long) end - start);
                } else {
                    tile.fill(start, (long) end - start, fill);
                }
            });
        }
    }

    private void storeHeap(Flat tile) {
        if (!tile.type().variable()) {
            return;
        }
        GlobalHeap.store(List.of(tile), (collection, objects) -> {
            long address = lease.applyAsLong(collection.length);
            try {
                work.write(ByteBuffer.wrap(collection), address, false);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return address;
        });
    }

    private void write(List<Span> spans) throws IOException {
        for (int next = 0; next < spans.size(); ) {
            Span first = spans.get(next);
            int to = first.to;
            for (next++;
                    next < spans.size()
                            && spans.get(next).from == to
                            && spans.get(next).address == first.address + to - first.from;
                    next++) {
                to = spans.get(next).to;
            }
            work.write(output.slice(first.from, to - first.from), first.address, !filtered);
        }
    }
}
