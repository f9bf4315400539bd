package org.h5collective.internal.coordinator;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.h5collective.internal.format.catalog.Dataset;
import org.h5collective.internal.plan.Chore;
import org.h5collective.internal.plan.Contents;
import org.h5collective.internal.plan.Planner;
import org.h5collective.internal.plan.Preparation;
import org.h5collective.internal.protocol.Domain;
import org.h5collective.internal.protocol.Effort;
import org.h5collective.internal.protocol.Request;
import org.h5collective.internal.protocol.ToCoordinator;
import org.h5collective.model.Dims;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Overlap;
import org.h5collective.model.Report;
import org.jspecify.annotations.Nullable;

/**
 * Accepted transfers on their way to the file. Small ones that were queued behind each other move as one, so they share
 * their round trips and their writes. From here on a failure fails the file, unless nothing is written.
 */
final class Movement {
    private static final int MAX_TRANSFERS = 1024;

    /** Nothing overlaps with chunks, so they must keep all aggregators busy by themselves. */
    private static final long CHUNKED_WINDOWS = 8;

    private record Result(Dispatch dispatch, int tiles, long planned) {}

    private final FileSession session;
    private final HeldFile file;
    private final Services services;
    private final List<Transfer> transfers = new ArrayList<>();
    private final Map<Dataset, List<Transfer.Part>> parts = new LinkedHashMap<>();
    private long bytes;
    private boolean extendable;
    private boolean chunked;
    private @Nullable Result result;

    Movement(FileSession session, HeldFile file, Services services) {
        this.session = session;
        this.file = file;
        this.services = services;
    }

    static boolean onlyAdds(List<ToCoordinator.Submit> requests) {
        for (ToCoordinator.Submit submit : requests) {
            if (!(submit.request() instanceof Request.Transfer transfer) || !transfer.onlyAdds()) {
                return false;
            }
        }
        return !requests.isEmpty();
    }

    /** Whether the next collective may be settled before these values have moved. */
    boolean extendable() {
        return extendable;
    }

    /** Whether the next movement may start before this one is over. Chunks share a cache, so they move in order. */
    boolean allowsOverlap() {
        return extendable && !chunked;
    }

    boolean full() {
        // Two contiguous movements have a window for each aggregator.
        long windows =
                chunked ? CHUNKED_WINDOWS : Math.max(2, services.topology().aggregators() / 2);
        return !extendable
                || transfers.size() >= MAX_TRANSFERS
                || bytes >= windows * services.settings().window();
    }

    boolean touches(Dataset dataset) {
        return parts.containsKey(dataset);
    }

    /** Whether a part cannot touch an element that this movement has already. */
    boolean fits(Dataset dataset, Transfer.Part part) {
        List<Transfer.Part> earlier = parts.get(dataset);
        return earlier == null || (earlier.get(0).appends() && part.appends());
    }

    void add(Transfer transfer) {
        if (transfers.isEmpty()) {
            extendable = onlyAdds(transfer.requests);
        }
        transfers.add(transfer);
        transfer.parts.forEach((dataset, part) -> {
            if (part.values() > 0) {
                parts.computeIfAbsent(dataset, unused -> new ArrayList<>(1)).add(part);
                bytes += part.bytes();
                chunked |= dataset.schema().chunks() != null;
            }
        });
    }

    Stream<ToCoordinator.Submit> requests() {
        return transfers.stream().flatMap(transfer -> transfer.requests.stream());
    }

    /** @param followed whether more writes are waiting behind these */
    void start(boolean followed) {
        Preparation preparation = file.contents().prepare();
        parts.forEach((dataset, shares) -> {
            for (Transfer.Part part : shares) {
                if (!part.use().read()) {
                    preparation.write(dataset, part.bytes());
                }
            }
        });
        List<Chore> chores = preparation.chores(followed);
        session.enter(Phase.MOVING);
        if (chores.isEmpty()) {
            trim();
        } else {
            session.offload(
                    () -> {
                        for (Chore chore : chores) {
                            chore.run(file.storage());
                        }
                    },
                    this::trim);
        }
    }

    boolean over() {
        return result != null;
    }

    /**
     * Tells the monitor and the ranks the outcome.
     *
     * @param previousEnd when the movement before this one was answered, so that no time is counted twice
     */
    Report answer(long previousEnd) {
        Result outcome = requireNonNull(result);
        Dispatch dispatch = outcome.dispatch;
        Transfer first = transfers.get(0);
        long now = System.nanoTime();
        long planNanos = outcome.planned - first.started;
        long moveNanos = Math.min(now - outcome.planned, now - previousEnd);
        Effort effort = dispatch.effort();
        Report report = new Report(
                bytes,
                effort.storedBytes(),
                outcome.tiles,
                dispatch.domains(),
                dispatch.aggregators(),
                first.waitNanos,
                planNanos,
                moveNanos,
                effort.exchangeNanos(),
                effort.filterNanos(),
                effort.ioNanos());
        String failure = dispatch.failure();
        services.monitor().collectives(transfers.size());
        if (failure == null) {
            services.monitor().moved(report, !dispatch.writes());
        } else {
            services.monitor().error(failure);
        }
        transfers.forEach(transfer -> transfer.answer(failure, report));
        return report;
    }

    int size() {
        return transfers.size();
    }

    private void trim() {
        Map<Dataset, Dims> shrunk = transfers.get(0).shrunk();
        if (shrunk.isEmpty()) {
            move();
            return;
        }
        Contents.Round round = session.round();
        shrunk.forEach(round::trim);
        session.rounds().run(round, Overlap.MUST_AGREE, unused -> move());
    }

    private void move() {
        Transfer first = transfers.get(0);
        Contents.Round round = session.round();
        List<Planner.Demand> demands = new ArrayList<>(parts.size());
        parts.forEach((dataset, shares) -> {
            // Appends keep the numbers of all tiles, so the last tiling serves the earlier ones too.
            Transfer.Part last = shares.get(shares.size() - 1);
            List<Planner.Piece> pieces = new ArrayList<>(last.pieces().length);
            shares.forEach(part -> Collections.addAll(pieces, part.pieces()));
            demands.add(new Planner.Demand(
                    round.target(
                            dataset,
                            last.use().shares().get(0).claim().path(),
                            last.use().read() ? Domain.Purpose.READ : Domain.Purpose.WRITE,
                            last.tiling()),
                    pieces));
        });
        round.transfer(Planner.tiles(demands, services.topology(), session.writers()));
        long planned = System.nanoTime();
        session.idle();
        session.rounds().run(round, first.overlap, dispatch -> {
            // Changes that came with a failed read cannot be taken back any more, and must not be committed.
            String failure = dispatch.failure();
            if (failure != null && first.changes()) {
                throw new H5Exception(failure);
            }
            result = new Result(dispatch, round.works().size(), planned);
            session.moved();
        });
    }
}
