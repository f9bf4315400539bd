package org.h5collective.internal.protocol;

import org.h5collective.internal.tiling.RunSink;

/** How an aggregator reaches the ranks' values, in this JVM or on another node. */
public interface Exchange {
    /** Starts on a domain. Its pieces must be visited in the order of its tasks and their sources. */
    Pieces open(Domain domain);

    /** The pieces of one domain. */
    interface Pieces extends AutoCloseable {
        /** Shows the sink a rank's runs in a tile, and lets it gather from them or scatter into them. */
        void visit(Domain.Task task, Domain.Source source, RunSink sink) throws InterruptedException;

        /** Waits until all scattered values have reached their ranks. */
        default void flush() throws InterruptedException {}

        @Override
        default void close() {}
    }
}
