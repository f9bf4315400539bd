package org.h5collective.internal.cluster;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.util.List;
import org.h5collective.internal.protocol.Topology;

/** All that crosses between nodes through Akka. */
public sealed interface Wire {
    /** Raised whenever a message changes. {@link Hello} and {@link Refusal} only ever gain fields. */
    int PROTOCOL = 2;

    /**
     * A node introduces itself to node 0.
     *
     * @param ranks how many it hosts, or -1 for a share of those that no other node takes
     * @param jobRanks how many the job has, or 0 if this node does not know
     */
    @JsonFormat(shape = JsonFormat.Shape.OBJECT)
    record Hello(int protocol, int node, int nodes, int ranks, int jobRanks, int aggregators, String host, int dataPort)
            implements Wire {}

    /** All nodes are there. */
    record Roster(List<Topology.Host> hosts, List<Hello> nodes, byte[] token) implements Wire {}

    /** The job cannot start. */
    @JsonFormat(shape = JsonFormat.Shape.OBJECT)
    record Refusal(String reason) implements Wire {}

    /**
     * Messages of a link. A packet without any only acknowledges.
     *
     * @param acknowledged how many packets the sender has received
     * @param cut whether the last message goes on in the next packet
     */
    record Packet(long number, long acknowledged, List<byte[]> parts, boolean cut) implements Wire {}
}
