package org.h5collective.internal.worker;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.h5collective.internal.protocol.FileId;
import org.h5collective.internal.protocol.Offer;
import org.h5collective.internal.protocol.Request;
import org.h5collective.internal.protocol.ToWorker;
import org.h5collective.internal.tiling.Analysis;
import org.jspecify.annotations.Nullable;

/**
 * A rank's way to its worker, for one run.
 *
 * @param analysis remembers the rank's lists of points and runs
 * @param callbacks completes the stages that users see, so that their code never runs inside an actor
 * @param ownCore whether the node has a core for each rank, so that a rank may spin while it waits
 */
public record Line(
        int rank,
        int ranks,
        int run,
        Calls calls,
        Consumer<ToWorker> worker,
        Analysis analysis,
        Executor callbacks,
        boolean ownCore) {
    /** About what it costs to put a thread to sleep and wake it. */
    private static final long PATIENCE_NANOS = 50_000;

    public CompletableFuture<ToWorker.Answer> call(FileId file, Request request, @Nullable Offer offer) {
        return calls.start(file, request, offer, worker);
    }

    /** Waits through interrupts too, because aggregators may be using the caller's arrays. */
    public ToWorker.Answer await(CompletableFuture<ToWorker.Answer> answer) {
        for (long start = System.nanoTime();
                ownCore && !answer.isDone() && System.nanoTime() - start < PATIENCE_NANOS; ) {
            Thread.onSpinWait();
        }
        return answer.join();
    }
}
