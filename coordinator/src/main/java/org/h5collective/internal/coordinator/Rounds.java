package org.h5collective.internal.coordinator;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.h5collective.internal.format.catalog.Allocator;
import org.h5collective.internal.format.io.Storage;
import org.h5collective.internal.memory.BufferPool;
import org.h5collective.internal.plan.Contents;
import org.h5collective.internal.plan.Planner;
import org.h5collective.internal.protocol.FileId;
import org.h5collective.internal.protocol.ToCoordinator;
import org.h5collective.internal.protocol.ToNode;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Overlap;
import org.jspecify.annotations.Nullable;

/** The aggregators' work on one file. Rounds that run side by side have no tile in common. */
final class Rounds {
    private record Running(Contents.Round round, Dispatch dispatch, Consumer<Dispatch> then) {}

    private final FileId id;
    private final Services services;
    private final Crew crew;

    /** By the number of the first domain. */
    private final NavigableMap<Long, Running> running = new TreeMap<>();

    private long nextDomain;

    /** The last round of a collective, as opposed to that of a commit. */
    private @Nullable Dispatch shown;

    Rounds(FileId id, Services services, Crew crew) {
        this.id = id;
        this.services = services;
        this.crew = crew;
    }

    /** Has the aggregators work off a round. A failed read is handed on; a failed write is thrown, and fails the file. */
    void run(Contents.Round round, Overlap overlap, Consumer<Dispatch> then) {
        boolean overlapped = !running.isEmpty();
        Dispatch next = new Dispatch(
                id,
                services,
                nextDomain,
                Planner.domains(
                        round.works(),
                        overlap,
                        services.topology(),
                        services.settings().window(),
                        overlapped));
        if (next.over()) {
            then.accept(next);
            return;
        }
        // A round that is alone starts with the threads that are warm; one beside others goes on where they stopped.
        long firstTurn = overlapped ? nextDomain : 0;
        running.put(nextDomain, new Running(round, next, then));
        nextDomain += next.domains();
        next.start(firstTurn);
    }

    void lease(ToCoordinator.Lease lease, Allocator space) {
        // Aligning a small lease would waste more than direct I/O gains.
        long address = space.allocate(lease.bytes(), lease.bytes() >= Storage.LARGE ? BufferPool.PAGE : 1);
        services.post()
                .toNode(
                        services.topology().nodeOfAggregator(lease.aggregator()),
                        new ToNode.Granted(id, lease.aggregator(), address));
    }

    void done(ToCoordinator.Done done, boolean ofCollective) {
        Map.Entry<Long, Running> entry = requireNonNull(running.floorEntry(done.domain()));
        Dispatch dispatch = entry.getValue().dispatch;
        dispatch.done(done);
        if (dispatch.writes()) {
            services.monitor().wrote(done.effort());
        }
        if (ofCollective && entry.getKey() + dispatch.domains() == nextDomain) {
            shown = dispatch;
            services.monitor().progress(dispatch.progress());
        }
        progressed(entry.getKey(), entry.getValue());
    }

    /** Whether nothing is lost with a node. */
    boolean canSpare(int node) {
        return !crew.holdsChanges(node) && running.values().stream().allMatch(one -> one.dispatch.canRedo(node));
    }

    /** Gives the domains of a lost node to another. */
    void redo(int node, Supplier<Contents> contents) {
        if (running.isEmpty()) {
            return;
        }
        int heir = crew.writers().nextSetBit(0);
        contents.get().moveCache(node, heir);
        new TreeMap<>(running).forEach((first, one) -> {
            one.dispatch.redo(node, heir);
            progressed(first, one);
        });
    }

    Map<Integer, Integer> lastPlan() {
        return shown == null ? Map.of() : shown.domainsByAggregator();
    }

    void forget() {
        shown = null;
        running.clear();
    }

    private void progressed(long first, Running one) {
        String failure = one.dispatch.failure();
        if (failure != null && one.dispatch.writes()) {
            throw new H5Exception(failure);
        }
        if (one.dispatch.over()) {
            if (failure == null) {
                one.dispatch.finish(one.round, crew::wrote);
            }
            running.remove(first);
            one.then.accept(one.dispatch);
        }
    }
}
