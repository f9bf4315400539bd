package org.h5collective.internal.protocol;

/** Delivers messages by logical address, so that no actor knows whether its peer is in this JVM. */
public interface Post {
    void toCoordinator(ToCoordinator message);

    void toWorker(int rank, ToWorker message);

    void toAggregator(int aggregator, ToAggregator message);

    void toNode(int node, ToNode message);
}
