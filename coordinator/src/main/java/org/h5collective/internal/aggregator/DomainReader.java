package org.h5collective.internal.aggregator;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import org.h5collective.internal.memory.Direction;
import org.h5collective.internal.memory.Elements;
import org.h5collective.internal.memory.Flat;
import org.h5collective.internal.memory.Memory;
import org.h5collective.internal.protocol.Domain;
import org.h5collective.internal.protocol.Exchange;
import org.h5collective.internal.tiling.RunSink;
import org.h5collective.model.Datatype;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;

/** Reads and decodes each tile of a domain once, and scatters it to all ranks that want a part. */
final class DomainReader implements RunSink {
    /** A window is read in blocks of about this size, and only where it is wanted. */
    private static final int BLOCK = 64 << 10;

    private final Domain domain;
    private final Workspace work;
    private final Exchange.Pieces pieces;
    private final BitSet loaded = new BitSet();
    private Flat tile = Flat.allocate(Datatype.UINT8, 0);
    private Coverage.@Nullable Ranges loader;

    DomainReader(Domain domain, Workspace work, Exchange.Pieces pieces) {
        this.domain = domain;
        this.work = work;
        this.pieces = pieces;
    }

    void run() throws IOException {
        for (Domain.Task task : domain.tasks()) {
            work.file.requireOpen();
            Domain.Target target = domain.targets().get(task.target());
            open(target, task);
            long start = System.nanoTime() - work.ioNanos;
            for (Domain.Source source : task.sources()) {
                try {
                    pieces.visit(task, source, this);
                } catch (H5Exception e) {
                    throw H5Exception.at("rank " + source.rank() + ", " + target.path(), e);
                }
            }
            work.exchangeNanos += System.nanoTime() - work.ioNanos - start;
        }
        pieces.flush();
    }

    private void open(Domain.Target target, Domain.Task task) {
        tile = task.base() == Domain.Base.CACHE
                ? requireNonNull(work.file.cache.get(task.slot()))
                : work.tile(target.schema().type(), Memory.of(work.present(Workspace.bytes(target, task))));
        loader = null;
        loaded.clear();
        if (task.base() == Domain.Base.FILL) {
            Flat fill = target.schema().fill().flat();
            loader = (from, to) -> tile.fill(from, (long) to - from, fill);
        } else if (task.base() == Domain.Base.FILE && target.schema().chunks() == null) {
            loader = (from, to) -> work.loadWindow(target, task, from, to);
        } else if (task.base() == Domain.Base.FILE) {
            work.loadChunk(target, task);
        }
    }

    @Override
    public void run(int at, int length, int repeat, int atStride, Elements values, long index, long indexStride) {
        load(at, at + (repeat - 1) * atStride + length - 1);
        values.move(Direction.SCATTER, index, indexStride, length, repeat, tile, at, atStride);
    }

    @Override
    public void points(int[] at, Elements values, int[] index, int from, int to) {
        if (loader != null && from < to) {
            load(
                    Arrays.stream(at, from, to).min().orElseThrow(),
                    Arrays.stream(at, from, to).max().orElseThrow());
        }
        values.move(Direction.SCATTER, index, tile, at, from, to);
    }

    private void load(int first, int last) {
        if (loader == null) {
            return;
        }
        int block = Math.max(1, BLOCK / tile.type().size());
        for (int from = loaded.nextClearBit(first / block); from <= last / block; from = loaded.nextClearBit(from)) {
            int next = loaded.nextSetBit(from);
            int to = next < 0 ? last / block + 1 : Math.min(next, last / block + 1);
            loader.range(from * block, (int) Math.min(tile.count(), (long) to * block));
            loaded.set(from, to);
        }
    }
}
