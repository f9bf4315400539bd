package org.h5collective.internal.plan;

import java.util.BitSet;
import java.util.List;
import org.h5collective.data.Schema;
import org.h5collective.internal.protocol.Domain;
import org.h5collective.internal.protocol.Topology;

/** The bytes given to each node so far, while one collective is planned. */
final class Loads {
    /** A contiguous dataset up to this size costs less to fetch than to describe to another node, and shares a stripe with its neighbours. */
    private static final int SMALL_DATASET = 64 << 10;

    private final Topology topology;
    private final BitSet writers;
    private final boolean small;
    private final double filteredPerAggregator;
    private final long[] plain;
    private final long[] filtered;
    private long tileElements;
    private int near = -1;
    private long nearElements;
    private int node = -1;
    private long nodeElements;

    /** @param small whether all goes to the first node, which saves round trips */
    Loads(Topology topology, BitSet writers, long filteredBytes, boolean small) {
        this.topology = topology;
        this.writers = writers;
        this.small = small;
        this.filteredPerAggregator = (double) filteredBytes
                / writers.stream()
                        .map(writer -> topology.host(writer).aggregators())
                        .sum();
        this.plain = new long[topology.nodes()];
        this.filtered = new long[topology.nodes()];
    }

    /** Counts a piece of the next tile. Pieces come in rank order, and so in the order of nodes. */
    void holds(int rank, long elements) {
        int holder = topology.nodeOfRank(rank);
        tileElements += elements;
        nodeElements = holder == node ? nodeElements + elements : elements;
        node = holder;
        if (writers.get(node)
                && (nodeElements > nearElements
                        || (nodeElements == nearElements
                                && load(plain, node) + load(filtered, node)
                                        < load(plain, near) + load(filtered, near)))) {
            near = node;
            nearElements = nodeElements;
        }
    }

    /** Chooses the node for the tile whose pieces have been counted. */
    Planner.Tile assign(Domain.Target target, long number, List<Domain.Source> sources) {
        Schema schema = target.schema();
        boolean filters = !schema.filters().isEmpty();
        long[] loads = filters ? filtered : plain;
        int chosen =
                small || (schema.chunks() == null && schema.bytes() <= SMALL_DATASET) ? writers.nextSetBit(0) : near;
        if (chosen < 0 || (!small && filters && load(loads, chosen) >= filteredPerAggregator)) {
            chosen = writers.nextSetBit(0);
            for (int other = chosen; other >= 0; other = writers.nextSetBit(other + 1)) {
                chosen = load(loads, other) < load(loads, chosen) ? other : chosen;
            }
        }
        Planner.Tile tile = new Planner.Tile(target, number, chosen, tileElements, sources);
        loads[chosen] += tileElements * schema.type().size();
        tileElements = 0;
        near = -1;
        node = -1;
        nearElements = 0;
        return tile;
    }

    private double load(long[] loads, int of) {
        return (double) loads[of] / topology.host(of).aggregators();
    }
}
