package org.h5collective.rank;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Function;

/** A stage that knows whether anyone has looked at its failure. One that nobody sees must not pass for a success. */
final class Watched<T> extends CompletableFuture<T> {
    private final AtomicBoolean seen;

    Watched(AtomicBoolean seen) {
        this.seen = seen;
    }

    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
        return new Watched<>(seen);
    }

    @Override
    public T join() {
        seen.set(true);
        return super.join();
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        seen.set(true);
        return super.get();
    }

    @Override
    public <U> CompletableFuture<U> handle(BiFunction<? super T, Throwable, ? extends U> handler) {
        seen.set(true);
        return super.handle(handler);
    }

    @Override
    public CompletableFuture<T> exceptionally(Function<Throwable, ? extends T> handler) {
        seen.set(true);
        return super.exceptionally(handler);
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        try {
            return super.get(timeout, unit);
        } catch (ExecutionException e) {
            seen.set(true);
            throw e;
        }
    }
}
