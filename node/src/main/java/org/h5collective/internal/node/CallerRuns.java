package org.h5collective.internal.node;

import akka.dispatch.DispatcherPrerequisites;
import akka.dispatch.ExecutorServiceConfigurator;
import akka.dispatch.ExecutorServiceFactory;
import com.typesafe.config.Config;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/**
 * An executor that runs an actor on the thread that sends to it. Workers and the coordinator never block, and waking a
 * thread for each of their hops would cost more than a small collective itself.
 */
public final class CallerRuns extends ExecutorServiceConfigurator {
    /** The actors that wait for the one which this thread is running, so that the stack stays flat. */
    private static final ThreadLocal<Deque<Runnable>> WAITING = ThreadLocal.withInitial(ArrayDeque::new);

    public CallerRuns(Config config, DispatcherPrerequisites prerequisites) {
        super(config, prerequisites);
    }

    @Override
    public ExecutorServiceFactory createExecutorServiceFactory(String id, ThreadFactory threads) {
        return Service::new;
    }

    private static final class Service extends AbstractExecutorService {
        @Override
        public void execute(Runnable task) {
            Deque<Runnable> waiting = WAITING.get();
            waiting.add(task);
            if (waiting.size() > 1) {
                return;
            }
            // An interrupt is meant for the sender's own code, not for the actors that borrow its thread.
            boolean interrupted = Thread.interrupted();
            for (; !waiting.isEmpty(); waiting.remove()) {
                try {
                    waiting.element().run();
                } catch (Throwable e) {
                    interrupted |= e instanceof InterruptedException;
                    if (!(e instanceof InterruptedException)) {
                        LoggerFactory.getLogger(CallerRuns.class).error("an actor failed", e);
                    }
                }
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }

        @Override
        public void shutdown() {}

        @Override
        public List<Runnable> shutdownNow() {
            return List.of();
        }

        @Override
        public boolean isShutdown() {
            return false;
        }

        @Override
        public boolean isTerminated() {
            return false;
        }

        @Override
        public boolean awaitTermination(long timeout, TimeUnit unit) {
            return true;
        }
    }
}
