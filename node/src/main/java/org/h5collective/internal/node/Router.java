package org.h5collective.internal.node;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
import org.h5collective.internal.protocol.Message;
import org.h5collective.internal.protocol.Post;
import org.h5collective.internal.protocol.ToAggregator;
import org.h5collective.internal.protocol.ToCoordinator;
import org.h5collective.internal.protocol.ToNode;
import org.h5collective.internal.protocol.ToWorker;
import org.h5collective.internal.protocol.Topology;
import org.jspecify.annotations.Nullable;

/** Takes each message to an actor of this node, to the node as a whole, or to another node. */
final class Router implements Post {
    private final Topology topology;
    private final int node;
    private final Peers peers;
    private final Consumer<ToNode> orders;
    private volatile @Nullable Actors actors;

    Router(Topology topology, int node, Peers peers, Consumer<ToNode> orders) {
        this.topology = topology;
        this.node = node;
        this.peers = peers;
        this.orders = orders;
    }

    /** Messages for this node are dropped before this call, and after one with null. */
    void deliverTo(@Nullable Actors own) {
        actors = own;
    }

    @Override
    public void toCoordinator(ToCoordinator message) {
        route(0, 0, message);
    }

    @Override
    public void toWorker(int rank, ToWorker message) {
        route(topology.nodeOfRank(rank), rank, message);
    }

    @Override
    public void toAggregator(int aggregator, ToAggregator message) {
        route(topology.nodeOfAggregator(aggregator), aggregator, message);
    }

    @Override
    public void toNode(int target, ToNode message) {
        route(target, 0, message);
    }

    void deliver(int index, Message message) {
        Actors own = actors;
        if (own == null) {
            return;
        }
        if (message instanceof ToCoordinator about) {
            requireNonNull(own.coordinator()).tell(about);
        } else if (message instanceof ToWorker about) {
            own.workers().get(index - topology.firstRank(node)).tell(about);
        } else if (message instanceof ToAggregator about) {
            own.aggregators().get(index - topology.firstAggregator(node)).tell(about);
        } else {
            orders.accept((ToNode) message);
        }
    }

    private void route(int target, int index, Message message) {
        if (target == node) {
            deliver(index, message);
        } else {
            peers.send(target, index, message);
        }
    }
}
