package org.h5collective.internal.node;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.LoggerFactory;

/** The engine's own threads, which never keep a JVM alive. */
public final class Threads {
    private Threads() {}

    public static ThreadFactory named(String job) {
        AtomicInteger count = new AtomicInteger();
        return task -> {
            Thread thread = new Thread(task, "h5collective-" + job + "-" + count.incrementAndGet());
            thread.setDaemon(true);
            return thread;
        };
    }

    static void await(ExecutorService pool, long seconds) {
        try {
            if (!pool.awaitTermination(seconds, TimeUnit.SECONDS)) {
                LoggerFactory.getLogger(Threads.class).warn("some I/O has not ended after {} s", seconds);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
