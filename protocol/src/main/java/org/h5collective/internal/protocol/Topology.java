package org.h5collective.internal.protocol;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.ToIntFunction;
import org.h5collective.model.H5Exception;

/** Which node hosts which ranks and aggregators. Both are numbered in the order of the nodes; node 0 coordinates. */
public final class Topology {
    public static final int MAX_RANKS = 1_000_000;

    /**
     * What one node brings.
     *
     * @param standby whether its aggregators work only on files that no other node can reach
     */
    public record Host(String name, int ranks, int aggregators, boolean standby) {
        /** The coordinator's node must be able to write a file alone, so it keeps an aggregator even if it wants none. */
        public static Host of(int node, String name, int ranks, int aggregators) {
            boolean standby = node == 0 && aggregators == 0;
            return new Host(name, ranks, standby ? 1 : aggregators, standby);
        }
    }

    private final List<Host> hosts;
    private final int[] firstRanks;
    private final int[] firstAggregators;
    private final int[] nodeOfRank;
    private final int[] nodeOfAggregator;

    public Topology(List<Host> hosts) {
        long ranks = hosts.stream().mapToLong(Host::ranks).sum();
        if (ranks < 1 || ranks > MAX_RANKS) {
            throw new H5Exception("a job has 1 to " + MAX_RANKS + " ranks, not " + ranks);
        }

        this.hosts = List.copyOf(hosts);
        this.firstRanks = starts(hosts, Host::ranks);
        this.firstAggregators = starts(hosts, Host::aggregators);
        this.nodeOfRank = owners(firstRanks);
        this.nodeOfAggregator = owners(firstAggregators);
    }

    public int nodes() {
        return hosts.size();
    }

    public Host host(int node) {
        return hosts.get(node);
    }

    public int ranks() {
        return nodeOfRank.length;
    }

    public int aggregators() {
        return nodeOfAggregator.length;
    }

    public int firstRank(int node) {
        return firstRanks[node];
    }

    public int firstAggregator(int node) {
        return firstAggregators[node];
    }

    public int nodeOfRank(int rank) {
        return nodeOfRank[rank];
    }

    public int nodeOfAggregator(int aggregator) {
        return nodeOfAggregator[aggregator];
    }

    /** A node and its ranks, for messages. */
    public String describe(int node) {
        BitSet ranks = new BitSet();
        ranks.set(firstRanks[node], firstRanks[node + 1]);
        return "node " + node + " (" + (ranks.isEmpty() ? "no ranks" : name(ranks)) + ")";
    }

    /** Some ranks and, in a cluster, where to look for the first of them. */
    public String locate(BitSet ranks) {
        if (nodes() == 1 || ranks.isEmpty()) {
            return name(ranks);
        }
        int node = nodeOfRank(ranks.nextSetBit(0));
        return name(ranks) + " (" + (ranks.length() > firstRanks[node + 1] ? "the first " : "") + "on node " + node
                + " at " + host(node).name() + ")";
    }

    /** Some ranks, as in "rank 3" or "ranks 0-2, 7". */
    public static String name(BitSet ranks) {
        return (ranks.cardinality() == 1 ? "rank " : "ranks ") + ranges(ranks);
    }

    public static String ranges(BitSet numbers) {
        StringJoiner text = new StringJoiner(", ");
        int from = numbers.nextSetBit(0);
        while (from >= 0 && text.length() < 1000) {
            int to = numbers.nextClearBit(from);
            text.add(to == from + 1 ? Integer.toString(from) : from + "-" + (to - 1));
            from = numbers.nextSetBit(to);
        }
        return from < 0 ? text.toString() : text + " and more";
    }

    private static int[] starts(List<Host> hosts, ToIntFunction<Host> count) {
        int[] starts = new int[hosts.size() + 1];
        for (int node = 0; node < hosts.size(); node++) {
            starts[node + 1] = starts[node] + count.applyAsInt(hosts.get(node));
        }
        return starts;
    }

    private static int[] owners(int[] starts) {
        int[] owners = new int[starts[starts.length - 1]];
        for (int node = 0; node + 1 < starts.length; node++) {
            Arrays.fill(owners, starts[node], starts[node + 1], node);
        }
        return owners;
    }
}
