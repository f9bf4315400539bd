package org.h5collective.internal.coordinator;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.h5collective.internal.plan.Contents;
import org.h5collective.internal.plan.Planner;
import org.h5collective.internal.protocol.Domain;
import org.h5collective.internal.protocol.Effort;
import org.h5collective.internal.protocol.FileId;
import org.h5collective.internal.protocol.ToAggregator;
import org.h5collective.internal.protocol.ToCoordinator;
import org.h5collective.internal.protocol.Topology;
import org.jspecify.annotations.Nullable;

/** Hands the domains of one round to aggregators. Within a node, whichever is free takes the next. */
final class Dispatch {
    /** An aggregator on another node holds a second domain, so that it never waits for a round trip. */
    private static final int REMOTE_DEPTH = 2;

    private final FileId file;
    private final long firstNumber;
    private final Services services;
    private final List<Planner.Assignment> plan;
    private final Map<Integer, Deque<Integer>> queues = new TreeMap<>();
    private final int[] nodes;
    private final int[] aggregators;
    private final List<@Nullable List<Domain.Stored>> results;
    private final boolean writes;
    private int unfinished;
    private int running;
    private Effort effort = Effort.NONE;
    private @Nullable String failure;

    /** @param firstNumber from where the domains are numbered in messages */
    Dispatch(FileId file, Services services, long firstNumber, List<Planner.Assignment> plan) {
        this.firstNumber = firstNumber;
        this.file = file;
        this.services = services;
        this.plan = plan;
        this.nodes = plan.stream().mapToInt(Planner.Assignment::node).toArray();
        this.aggregators = new int[plan.size()];
        this.results = new ArrayList<>(Collections.nCopies(plan.size(), null));
        this.writes = plan.stream().anyMatch(assignment -> !assignment.domain().reads());
        this.unfinished = plan.size();
        Arrays.fill(aggregators, -1);
        for (int domain = 0; domain < nodes.length; domain++) {
            queue(nodes[domain]).add(domain);
        }
    }

    /** @param firstTurn where the aggregators of each node are counted from */
    void start(long firstTurn) {
        queues.keySet().forEach(node -> start(node, firstTurn));
    }

    /** Whether all domains are done or, after a failure, none is running. */
    boolean over() {
        return failure == null ? unfinished == 0 : running == 0;
    }

    @Nullable
    String failure() {
        return failure;
    }

    boolean writes() {
        return writes;
    }

    /** How many aggregators have had a domain. */
    int aggregators() {
        return plan.size() <= 1 ? plan.size() : domainsByAggregator().size();
    }

    Effort effort() {
        return effort;
    }

    double progress() {
        return 1 - (double) unfinished / plan.size();
    }

    int domains() {
        return plan.size();
    }

    Map<Integer, Integer> domainsByAggregator() {
        Map<Integer, Integer> counts = new TreeMap<>();
        for (int aggregator : aggregators) {
            if (aggregator >= 0) {
                counts.merge(aggregator, 1, Integer::sum);
            }
        }
        return counts;
    }

    void done(ToCoordinator.Done done) {
        running--;
        unfinished--;
        failure = failure != null ? failure : done.failure();
        effort = effort.plus(done.effort());
        results.set((int) (done.domain() - firstNumber), done.stored());
        send(done.aggregator());
    }

    /** Reports the chunks in the order of the plan, which keeps the index compact, and the nodes that have written. */
    void finish(Contents.Round round, IntConsumer wrote) {
        for (int number = 0; number < nodes.length; number++) {
            Domain domain = plan.get(number).domain();
            round.record(domain, requireNonNull(results.get(number)));
            if (!domain.reads()) {
                wrote.accept(nodes[number]);
            }
        }
    }

    /** A lost node may wake up and write, so its work can be redone only if that goes to space of its own. */
    boolean canRedo(int node) {
        return IntStream.range(0, nodes.length)
                .noneMatch(domain -> nodes[domain] == node
                        && aggregators[domain] >= 0
                        && plan.get(domain).domain().targets().stream()
                                .anyMatch(target -> target.purpose() != Domain.Purpose.READ
                                        && target.schema().chunks() == null));
    }

    void redo(int node, int heir) {
        queue(node).clear();
        for (int domain = 0; domain < nodes.length; domain++) {
            if (nodes[domain] == node) {
                if (results.set(domain, null) != null) {
                    unfinished++;
                } else if (aggregators[domain] >= 0) {
                    running--;
                }
                nodes[domain] = heir;
                aggregators[domain] = -1;
                queue(heir).add(domain);
            }
        }
        start(heir, 0);
    }

    private void start(int node, long firstTurn) {
        Topology topology = services.topology();
        int count = topology.host(node).aggregators();
        for (int turn = 0;
                turn < (node == 0 ? count : REMOTE_DEPTH * count)
                        && !queue(node).isEmpty();
                turn++) {
            send(topology.firstAggregator(node) + (int) ((firstTurn + turn) % count));
        }
    }

    private void send(int aggregator) {
        Integer domain = failure != null
                ? null
                : queue(services.topology().nodeOfAggregator(aggregator)).poll();
        if (domain != null) {
            running++;
            aggregators[domain] = aggregator;
            services.post()
                    .toAggregator(
                            aggregator,
                            new ToAggregator.Work(
                                    file, firstNumber + domain, plan.get(domain).domain()));
        }
    }

    private Deque<Integer> queue(int node) {
        return queues.computeIfAbsent(node, unused -> new ArrayDeque<>());
    }
}
