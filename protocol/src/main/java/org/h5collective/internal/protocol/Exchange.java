package org.h5collective.internal.protocol;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.h5collective.internal.tiling.RunSink;
import org.jspecify.annotations.Nullable;

/** How an aggregator reaches the ranks' values, in this JVM or on another node. */
public interface Exchange {
    /** Starts on a domain. Its pieces must be visited in the order of its tasks and their sources. */
    Pieces open(Domain domain) throws IOException;

    /** The pieces of one domain. */
    interface Pieces extends AutoCloseable {
        /** Shows the sink a rank's runs in a tile, and lets it gather from them or scatter into them. */
        void visit(Domain.Task task, Domain.Source source, RunSink sink) throws IOException;

        /** What appends a tile's chunk as a source file stores it, if it is the only piece and can be used as it is. */
        default @Nullable Consumer<ByteBuffer> stored(Domain.Task task) {
            return null;
        }

        /** Waits until all scattered values have reached their ranks. */
        default void flush() throws IOException {}

        @Override
        default void close() {}
    }
}
