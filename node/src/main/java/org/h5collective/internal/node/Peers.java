package org.h5collective.internal.node;

import org.h5collective.internal.protocol.Exchange;
import org.h5collective.internal.protocol.Message;
import org.h5collective.internal.protocol.Offers;

/** The other nodes of a job, as the engine sees them. */
public interface Peers {
    /** A job with no other node. */
    Peers NONE = new Peers() {
        @Override
        public void send(int node, int index, Message message) {
            throw new IllegalStateException("there is no node " + node);
        }

        @Override
        public Exchange exchange(Offers local) {
            return local;
        }
    };

    /** Sends to another node; {@code index} is the rank or aggregator that the message is for. */
    void send(int node, int index, Message message);

    /** The way to the values of all ranks, given those of this node. */
    Exchange exchange(Offers local);

    /** Starts handing the engine its messages, and the news of lost nodes. */
    default void start(Engine engine) {}

    /** Tells the others that this node has dropped out. */
    default void leave() {}
}
