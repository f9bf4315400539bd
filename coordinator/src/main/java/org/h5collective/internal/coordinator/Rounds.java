package org.h5collective.internal.coordinator;

import static java.util.Objects.requireNonNull;

import java.util.Map;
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

/** The aggregators' work on one file, one round at a time. */
final class Rounds {
    private final FileId id;
    private final Services services;
    private final Crew crew;
    private @Nullable Dispatch dispatch;
    /** The last round of a collective, as opposed to that of a commit. */
    private @Nullable Dispatch shown;

    private @Nullable Runnable onProgress;

    Rounds(FileId id, Services services, Crew crew) {
        this.id = id;
        this.services = services;
        this.crew = crew;
    }

    /** Has the aggregators work off a round. A failed read is handed on; a failed write is thrown, and fails the file. */
    void run(Contents.Round round, Overlap overlap, Consumer<Dispatch> then) {
        Dispatch next = new Dispatch(
                id,
                services,
                Planner.domains(
                        round.works(),
                        overlap,
                        services.topology(),
                        services.settings().window()));
        if (next.over()) {
            then.accept(next);
            return;
        }
        dispatch = next;
        onProgress = () -> {
            String failure = next.failure();
            if (failure != null && next.writes()) {
                throw new H5Exception(failure);
            }
            if (next.over()) {
                if (failure == null) {
                    next.finish(round, crew::wrote);
                }
                onProgress = null;
                then.accept(next);
            }
        };
        next.start();
    }

    void lease(ToCoordinator.Lease lease, Allocator space) {
        // Aligning a small lease would waste more than direct I/O gains.
        long address = space.allocate(lease.bytes(), lease.bytes() >= Storage.LARGE ? BufferPool.PAGE : 1);
        services.post()
                .toNode(
                        services.topology().nodeOfAggregator(lease.aggregator()),
                        new ToNode.Granted(id, lease.aggregator(), address));
    }

    void done(ToCoordinator.Done done, boolean reported) {
        requireNonNull(dispatch).done(done);
        if (reported) {
            shown = dispatch;
            services.monitor().progress(dispatch.progress());
        }
        requireNonNull(onProgress).run();
    }

    /** Whether nothing is lost with a node. */
    boolean canSpare(int node) {
        return !crew.holdsChanges(node)
                && (onProgress == null || requireNonNull(dispatch).canRedo(node));
    }

    /** Gives the domains of a lost node to another. */
    void redo(int node, Supplier<Contents> contents) {
        Runnable progressed = onProgress;
        if (progressed != null) {
            int heir = crew.writers().nextSetBit(0);
            contents.get().moveCache(node, heir);
            requireNonNull(dispatch).redo(node, heir);
            progressed.run();
        }
    }

    Map<Integer, Integer> lastPlan() {
        return shown == null ? Map.of() : shown.domainsByAggregator();
    }

    void forget() {
        shown = null;
        dispatch = null;
        onProgress = null;
    }
}
