package org.h5collective.internal.node;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.h5collective.internal.protocol.ToWorker;
import org.h5collective.internal.worker.Line;
import org.h5collective.model.H5Exception;
import org.h5collective.rank.Rank;
import org.h5collective.rank.RankCode;

/** One run of the ranks' code, as one node sees it. */
final class Run {
    /** How long ranks get to hear of a failure in their next call, and then to heed an interrupt. */
    private static final long GRACE_SECONDS = 1;

    private static final long INTERRUPT_SECONDS = 5;

    private final CompletableFuture<String> failure = new CompletableFuture<>();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private final Map<String, Throwable> thrown = new ConcurrentHashMap<>();

    void fail(String reason) {
        failure.complete(reason);
    }

    /** Ends the run at once, unless it has ended well. */
    void abort(String reason) {
        if (!ended.isDone()) {
            fail(reason);
        }
        end();
    }

    Optional<String> failure() {
        return failure.isDone() ? Optional.of(failure.join()) : Optional.empty();
    }

    void end() {
        ended.complete(true);
    }

    /** Runs the ranks of these lines, and waits for the end of the run on all nodes. */
    void perform(List<Line> lines, RankCode code) {
        List<Thread> threads = new ArrayList<>();
        CountDownLatch returned = new CountDownLatch(lines.size());
        for (Line line : lines) {
            Thread thread = new Thread(
                    () -> {
                        Rank.run(line, code, thrown::putIfAbsent);
                        returned.countDown();
                    },
                    "h5collective-rank-" + line.rank());
            thread.setDaemon(true);
            try {
                thread.start();
                threads.add(thread);
            } catch (OutOfMemoryError e) {
                returned.countDown();
                line.worker()
                        .accept(new ToWorker.End(
                                line.run(),
                                "there is no thread for rank " + line.rank() + "; use fewer ranks on this node"));
            }
        }
        boolean interrupted = false;
        try {
            CompletableFuture.anyOf(failure, ended).get();
        } catch (InterruptedException | ExecutionException e) {
            interrupted = true;
            lines.stream()
                    .limit(1)
                    .forEach(line -> line.worker().accept(new ToWorker.End(line.run(), "the job was interrupted")));
            fail("the job was interrupted");
        }
        if (failure.isDone()) {
            if (!await(returned, GRACE_SECONDS)) {
                threads.forEach(Thread::interrupt);
            }
            if (!await(returned, INTERRUPT_SECONDS)) {
                lines.forEach(line -> line.worker().accept(new ToWorker.End(line.run(), failure.join())));
            }
        }
        ended.join();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (failure.isDone()) {
            throw new H5Exception(failure.join(), thrown.get(failure.join()));
        }
    }

    private static boolean await(CountDownLatch latch, long seconds) {
        try {
            return latch.await(seconds, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
