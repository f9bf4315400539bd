package org.h5collective.internal.coordinator;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.h5collective.model.H5Exception;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One file's work that waits for the disk. It runs on another thread, one piece at a time, and the coordinator never waits. */
final class Background {
    /** Work that may wait for the disk. */
    interface Blocking {
        void run() throws IOException;
    }

    private static final Logger LOG = LoggerFactory.getLogger(Background.class);

    private final Executor threads;
    private final Consumer<Blocking> coordinator;
    private volatile CompletableFuture<?> last = CompletableFuture.completedFuture(true);
    private boolean busy;

    /** @param coordinator runs a step as the coordinator */
    Background(Executor threads, Consumer<Blocking> coordinator) {
        this.threads = threads;
        this.coordinator = coordinator;
    }

    boolean busy() {
        return busy;
    }

    /** @param then runs as the coordinator, with the reason if the work has failed */
    void run(Blocking work, Consumer<Optional<String>> then) {
        busy = true;
        last = CompletableFuture.runAsync(
                () -> {
                    Optional<String> failure = attempt(work);
                    coordinator.accept(() -> {
                        busy = false;
                        then.accept(failure);
                    });
                },
                threads);
    }

    /** Runs a last task once the present work is over, whether or not the coordinator still lives. */
    void afterwards(Runnable task) {
        threads.execute(() -> {
            last.join();
            task.run();
        });
    }

    private static Optional<String> attempt(Blocking work) {
        try {
            work.run();
            return Optional.empty();
        } catch (IOException | RuntimeException | Error e) {
            LOG.debug("I/O failed", e);
            return Optional.of(H5Exception.describe(e));
        }
    }
}
