package org.h5collective.internal.cluster;

import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.h5collective.internal.channel.DataChannel;
import org.h5collective.internal.node.Engine;
import org.h5collective.internal.protocol.Topology;
import org.h5collective.model.H5Exception;

/** Node 0's list of the nodes that have introduced themselves. Ranks are numbered by node, not by arrival. */
final class Enrolment {
    private final Wire.Hello own;
    private final Map<Integer, Wire.Hello> nodes = new TreeMap<>();
    private final Map<Integer, String> addresses = new HashMap<>();

    Enrolment(Wire.Hello own) {
        this.own = own;
    }

    void add(Wire.Hello hello, String address) {
        String name = "node " + hello.node() + " at " + address;
        if (hello.protocol() != own.protocol()) {
            throw new H5Exception(name + " speaks protocol " + hello.protocol() + " but node 0 speaks " + own.protocol()
                    + "; run one version of h5collective on all nodes");
        }
        if (hello.nodes() != own.nodes()) {
            throw new H5Exception(name + " expects " + hello.nodes() + " nodes but node 0 expects " + own.nodes());
        }
        String known = addresses.putIfAbsent(hello.node(), address);
        if (known != null && !known.equals(address)) {
            throw new H5Exception("duplicate ranks: both " + known + " and " + address + " say that they are node "
                    + hello.node() + ranksOf(hello.node()) + "; give each node its own number");
        }
        nodes.put(hello.node(), hello);
    }

    boolean complete() {
        return nodes.size() == own.nodes();
    }

    String missing() {
        BitSet absent = new BitSet();
        absent.set(0, own.nodes());
        nodes.keySet().forEach(absent::clear);
        return "node " + Topology.ranges(absent) + ranksOf(Math.max(0, absent.nextSetBit(0)));
    }

    Wire.Roster roster() {
        int[] totals = nodes.values().stream()
                .mapToInt(Wire.Hello::jobRanks)
                .filter(total -> total > 0)
                .distinct()
                .toArray();
        long fixed = nodes.values().stream()
                .mapToLong(hello -> Math.max(0, hello.ranks()))
                .sum();
        int sharing =
                (int) nodes.values().stream().filter(hello -> hello.ranks() < 0).count();
        if (totals.length > 1) {
            throw new H5Exception("the nodes disagree on the number of ranks: " + Arrays.toString(totals));
        }
        long rest = totals.length == 0 ? sharing : totals[0] - fixed;
        if (rest < 0 || (rest > 0 && sharing == 0)) {
            BitSet odd = new BitSet();
            odd.set((int) Math.min(fixed, totals[0]), (int) Math.min(Topology.MAX_RANKS, Math.max(fixed, totals[0])));
            throw new H5Exception("the job has " + totals[0] + " ranks but its nodes host " + fixed + ": "
                    + Topology.name(odd) + (rest < 0 ? " too many" : " missing"));
        }
        List<Topology.Host> hosts = new ArrayList<>();
        for (Wire.Hello hello : nodes.values()) {
            int ranks = hello.ranks();
            if (ranks < 0) {
                ranks = (int) ((rest + sharing - 1) / sharing--);
                rest -= ranks;
            }
            hosts.add(Topology.Host.of(hello.node(), hello.host(), Engine.checkedRanks(ranks), hello.aggregators()));
        }
        byte[] token = new byte[DataChannel.TOKEN_BYTES];
        new SecureRandom().nextBytes(token);
        return new Wire.Roster(hosts, List.copyOf(nodes.values()), token);
    }

    private String ranksOf(int node) {
        boolean known = IntStream.range(0, node)
                .allMatch(
                        before -> nodes.containsKey(before) && nodes.get(before).ranks() >= 0);
        return known
                ? " (from rank "
                        + nodes.values().stream()
                                .filter(hello -> hello.node() < node)
                                .mapToInt(Wire.Hello::ranks)
                                .sum() + " on)"
                : "";
    }
}
