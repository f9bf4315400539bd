package org.h5collective.internal.aggregator;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.h5collective.data.Value;
import org.h5collective.internal.memory.Direction;
import org.h5collective.internal.memory.Elements;
import org.h5collective.internal.memory.Flat;
import org.h5collective.internal.memory.Memory;
import org.h5collective.internal.protocol.Domain;
import org.h5collective.internal.protocol.Exchange;
import org.h5collective.internal.tiling.RunSink;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Overlap;
import org.jspecify.annotations.Nullable;

/** Gathers the ranks' pieces into one tile, and holds overlaps to the collective's rule. */
final class Assembly implements RunSink {
    private static final int COMPARED_AT_ONCE = 64 << 10;
    private static final int FIELDS = 5;
    private static final Flat NO_TILE = Flat.allocate(Datatype.UINT8, 0);

    final Coverage covered = new Coverage();
    private final List<int[]> pointLists = new ArrayList<>();
    /** Every run so far, to name the first rank of a conflict: rank, start, length, repeat, stride. Points have no length. */
    private int[] log = new int[64 * FIELDS];

    private int logged;
    private Flat tile = NO_TILE;
    private @Nullable Flat scratch;
    private Overlap overlap = Overlap.MUST_AGREE;
    private IntFunction<Dims> coordinates = position -> Dims.SCALAR;
    private int rank;

    /** Two pieces differ. The message names both ranks. */
    static final class Conflict extends H5Exception {
        Conflict(String message) {
            super(message);
        }
    }

    void gather(Domain domain, Domain.Task task, Flat into, Exchange.Pieces pieces) throws IOException {
        Domain.Target target = domain.targets().get(task.target());
        covered.reset((int) into.count());
        pointLists.clear();
        logged = 0;
        tile = into;
        scratch = null;
        overlap = domain.overlap();
        coordinates = position -> target.tiling().coordinates(task.tile(), position);
        for (Domain.Source source : task.sources()) {
            rank = source.rank();
            try {
                pieces.visit(task, source, this);
            } catch (Conflict e) {
                throw H5Exception.at(target.path(), e);
            } catch (H5Exception | UncheckedIOException | InternalError e) {
                throw H5Exception.at("rank " + rank + ", " + target.path(), e);
            }
        }
    }

    /** Lets go of the last tile and the callers' lists. */
    void release() {
        pointLists.clear();
        tile = NO_TILE;
        scratch = null;
    }

    @Override
    public void run(int at, int length, int repeat, int atStride, Elements values, long index, long indexStride) {
        note(at, length, repeat, atStride);
        for (int done = 0; done < repeat; ) {
            int clear = covered.claim(at + done * atStride, length, repeat - done, atStride);
            if (clear > 0) {
                values.move(
                        Direction.GATHER,
                        index + done * indexStride,
                        indexStride,
                        length,
                        clear,
                        tile,
                        at + (long) done * atStride,
                        atStride);
            } else {
                overlapping(at + done * atStride, length, values, index + done * indexStride);
            }
            done += Math.max(1, clear);
        }
    }

    @Override
    public void points(int[] at, Elements values, int[] index, int from, int to) {
        note(pointLists.size(), 0, from, to);
        pointLists.add(at);
        for (int next = from; next < to; ) {
            int clear = covered.claim(at, next, to);
            values.move(Direction.GATHER, index, tile, at, next, clear);
            if (clear < to) {
                overlapping(at[clear], 1, values, index[clear]);
            }
            next = clear + 1;
        }
    }

    private void overlapping(int at, int length, Elements values, long index) {
        long size = tile.type().size();
        if (scratch == null) {
            scratch = new Flat(
                    tile.type(),
                    Memory.allocate(size * Math.max(1, Math.min(tile.count(), COMPARED_AT_ONCE / size))),
                    tile.heap());
        }
        for (int start = at; start < at + length; start += (int) scratch.count()) {
            int end = (int) Math.min(at + length, start + scratch.count());
            values.move(Direction.GATHER, index + start - at, (long) end - start, scratch, 0);
            for (int from = covered.next(true, start, end); overlap == Overlap.MUST_AGREE && from < end; ) {
                int to = covered.next(false, from, end);
                long differs = tile.memory()
                        .mismatch(from * size, scratch.memory(), (from - start) * size, (to - from) * size);
                if (differs >= 0) {
                    throw conflict(from + (int) (differs / size), scratch, start);
                }
                from = covered.next(true, to, end);
            }
            scratch.copy(0, tile, start, (long) end - start);
            covered.gaps(start, end, (from, to) -> covered.claim(from, to - from, 1, 0));
        }
    }

    private void note(int at, int length, int repeat, int stride) {
        if (logged == log.length) {
            log = Arrays.copyOf(log, 2 * logged);
        }
        log[logged++] = rank;
        log[logged++] = at;
        log[logged++] = length;
        log[logged++] = repeat;
        log[logged++] = stride;
    }

    private Conflict conflict(int position, Flat incoming, int start) {
        int entry = 0;
        while (!holds(entry, position)) {
            entry += FIELDS;
        }
        return new Conflict("rank " + log[entry] + " writes " + Value.show(tile, position) + " and rank " + rank
                + " writes " + Value.show(incoming, (long) position - start) + " to element "
                + coordinates.apply(position) + "; overlapping blocks must agree, unless the highest rank is to win");
    }

    private boolean holds(int entry, int position) {
        if (log[entry + 2] == 0) {
            return Arrays.stream(pointLists.get(log[entry + 1]), log[entry + 3], log[entry + 4])
                    .anyMatch(point -> point == position);
        }
        int offset = position - log[entry + 1];
        int run = Math.min(log[entry + 3] - 1, offset / Math.max(1, log[entry + 4]));
        return offset >= 0 && offset - run * log[entry + 4] < log[entry + 2];
    }
}
