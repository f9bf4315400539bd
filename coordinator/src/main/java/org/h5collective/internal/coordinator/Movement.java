package org.h5collective.internal.coordinator;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.h5collective.data.Schema;
import org.h5collective.internal.format.catalog.Dataset;
import org.h5collective.internal.format.io.Storage;
import org.h5collective.internal.plan.Chore;
import org.h5collective.internal.plan.Contents;
import org.h5collective.internal.plan.Planner;
import org.h5collective.internal.protocol.Change;
import org.h5collective.internal.protocol.Claim;
import org.h5collective.internal.protocol.Domain;
import org.h5collective.internal.protocol.Effort;
import org.h5collective.internal.protocol.Request;
import org.h5collective.internal.protocol.ToCoordinator;
import org.h5collective.model.Dims;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Overlap;
import org.h5collective.model.Report;

/**
 * Accepted transfers on their way to the file. Small ones that were queued behind each other move as one, so they share
 * their round trips and their writes. From here on a failure fails the file, unless nothing is written.
 */
final class Movement {
    private static final int MAX_TRANSFERS = 1024;
    private static final int WINDOWS_PER_BATCH = 8;

    private final FileSession session;
    private final HeldFile file;
    private final Services services;
    private final List<Transfer> transfers = new ArrayList<>();
    private final Map<Dataset, List<Transfer.Part>> parts = new LinkedHashMap<>();
    private long bytes;
    private boolean extendable;

    Movement(FileSession session, HeldFile file, Services services) {
        this.session = session;
        this.file = file;
        this.services = services;
    }

    /** Whether the next collective may be settled before these values have moved. */
    boolean admits(List<ToCoordinator.Submit> requests) {
        return transfers.size() < MAX_TRANSFERS
                && bytes < (long) WINDOWS_PER_BATCH * services.settings().window()
                && extendable
                && onlyAdds(requests);
    }

    /** Whether a part cannot touch an element that is already on its way. */
    boolean fits(Dataset dataset, Transfer.Part part) {
        List<Transfer.Part> earlier = parts.get(dataset);
        return earlier == null || part.values() == 0 || (earlier.get(0).appends() && part.appends());
    }

    void add(Transfer transfer) {
        extendable = !transfers.isEmpty() || onlyAdds(transfer.requests);
        transfers.add(transfer);
        bytes += transfer.bytes();
        transfer.parts.forEach((dataset, part) -> {
            if (part.values() > 0) {
                parts.computeIfAbsent(dataset, unused -> new ArrayList<>(1)).add(part);
            }
        });
    }

    List<ToCoordinator.Submit> requests() {
        return transfers.stream()
                .flatMap(transfer -> transfer.requests.stream())
                .toList();
    }

    void start() {
        List<Chore> chores = new ArrayList<>();
        long end = file.catalog().space().end();
        long contiguous = 0;
        long chunked = 0;
        for (Map.Entry<Dataset, List<Transfer.Part>> entry : parts.entrySet()) {
            Schema schema = entry.getKey().schema();
            long written = 0;
            for (Transfer.Part part : entry.getValue()) {
                written += part.use().read() || !schema.filters().isEmpty() ? 0 : part.bytes();
            }
            Chore chore = written == 0 ? null : file.contents().prepare(entry.getKey());
            if (chore != null) {
                chores.add(chore);
            }
            if (schema.chunks() == null) {
                contiguous += written;
            } else {
                chunked += written;
            }
        }
        // Direct writes run side by side only in space that the file already has. Sparse datasets stay sparse.
        long grown = file.catalog().space().end() - end;
        if (grown + chunked >= Storage.LARGE && 2 * contiguous >= grown) {
            long length = grown + chunked;
            chores.add(storage -> storage.reserve(end, length));
        }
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
            List<Planner.Piece> pieces = new ArrayList<>();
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
        session.rounds().run(round, first.overlap, dispatch -> {
            // Changes that came with a failed read cannot be taken back any more, and must not be committed.
            String failure = dispatch.failure();
            if (failure != null && first.changes()) {
                throw new H5Exception(failure);
            }
            Effort effort = dispatch.effort();
            Report report = new Report(
                    bytes,
                    effort.storedBytes(),
                    round.works().size(),
                    dispatch.domains(),
                    dispatch.aggregators(),
                    first.waitNanos,
                    planned - first.started,
                    System.nanoTime() - planned,
                    effort.exchangeNanos(),
                    effort.filterNanos(),
                    effort.ioNanos());
            session.moved(transfers.size(), report, !dispatch.writes(), failure);
            transfers.forEach(transfer -> transfer.answer(failure, report));
        });
    }

    /** Whether the requests need no survey, and neither read nor take anything away. */
    private static boolean onlyAdds(List<ToCoordinator.Submit> requests) {
        for (ToCoordinator.Submit submit : requests) {
            if (!(submit.request() instanceof Request.Transfer transfer) || transfer.overlap() != Overlap.MUST_AGREE) {
                return false;
            }
            for (Claim claim : transfer.claims()) {
                if (claim.read() || claim.blocks() == null) {
                    return false;
                }
            }
            for (Change change : transfer.changes()) {
                if (change instanceof Change.Delete || change instanceof Change.Resize) {
                    return false;
                }
            }
        }
        return !requests.isEmpty();
    }
}
