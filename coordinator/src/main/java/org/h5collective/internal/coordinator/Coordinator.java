package org.h5collective.internal.coordinator;

import static java.util.Objects.requireNonNull;

import akka.actor.Cancellable;
import akka.actor.typed.Behavior;
import akka.actor.typed.PostStop;
import akka.actor.typed.javadsl.Behaviors;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.h5collective.internal.protocol.FileId;
import org.h5collective.internal.protocol.Request;
import org.h5collective.internal.protocol.ToCoordinator;
import org.h5collective.internal.protocol.ToNode;
import org.h5collective.internal.protocol.ToWorker;
import org.h5collective.internal.protocol.Topology;
import org.h5collective.model.Names;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The coordinator actor. It passes each message to the session of its file, and ends a run when all is closed. */
public final class Coordinator {
    private static final Logger LOG = LoggerFactory.getLogger(Coordinator.class);

    /**
     * The state that all sessions see.
     *
     * @param ended the ranks of the present run whose code has returned
     * @param cacheRoom the bytes that each node's chunk cache has left
     */
    record Shared(BitSet ended, BitSet lost, long[] cacheRoom, Consumer<FileId> closed) {}

    private final Services services;
    private final Shared shared;
    private final Map<FileId, FileSession> sessions = new LinkedHashMap<>();
    private int run;
    private boolean begun;
    private int ended;
    private @Nullable String runFailure;
    /** Set when ranks are lost, after which no run can succeed. */
    private @Nullable String jobFailure;

    private Coordinator(Services services) {
        this.services = services;
        long[] cacheRoom = new long[services.topology().nodes()];
        Arrays.fill(cacheRoom, services.settings().cacheBytes());
        this.shared = new Shared(new BitSet(), new BitSet(), cacheRoom, this::onClosed);
    }

    public static Behavior<ToCoordinator> create(Services services) {
        return Behaviors.setup(context -> {
            Coordinator coordinator = new Coordinator(services);
            Duration tick = Collections.min(List.of(
                            Duration.ofSeconds(4),
                            services.settings().slowRankWarning(),
                            services.settings().deadline()))
                    .dividedBy(4);
            // Not a timer of the actor, which would have the scheduler's own thread do the coordinator's work.
            Cancellable ticks = context.getSystem()
                    .scheduler()
                    .scheduleWithFixedDelay(
                            tick,
                            tick,
                            () -> services.post()
                                    .toCoordinator(new ToCoordinator.Resume(() -> coordinator.each(FileSession::tick))),
                            context.getSystem().executionContext());
            services.monitor().serve(coordinator::status);
            return Behaviors.receive(ToCoordinator.class)
                    .onAnyMessage(coordinator::receive)
                    .onSignal(PostStop.class, stop -> {
                        ticks.cancel();
                        coordinator.sessions.values().forEach(FileSession::abandon);
                        return Behaviors.same();
                    })
                    .build();
        });
    }

    private Behavior<ToCoordinator> receive(ToCoordinator message) {
        if (message instanceof ToCoordinator.AboutFile about) {
            onFile(about);
        } else if (message instanceof ToCoordinator.RankEnded end) {
            onRankEnded(end);
        } else if (message instanceof ToCoordinator.NodeLost loss) {
            onNodeLost(loss);
        } else {
            ((ToCoordinator.Resume) message).action().run();
        }
        return Behaviors.same();
    }

    private void onFile(ToCoordinator.AboutFile message) {
        if (message instanceof ToCoordinator.Submit && message.file().run() == run) {
            begin();
        }
        FileSession known = sessions.get(message.file());
        if (known != null) {
            known.guarded(() -> known.receive(message));
        } else if (message instanceof ToCoordinator.Submit submit
                && submit.request() instanceof Request.Open
                && message.file().run() == run
                && runFailure == null) {
            FileSession session = new FileSession(message.file(), services, shared);
            sessions.put(message.file(), session);
            session.guarded(() -> session.receive(message));
        } else if (message instanceof ToCoordinator.Submit submit) {
            services.post().toWorker(submit.rank(), ToWorker.Answer.tooLate(submit.id(), runFailure));
        }
    }

    private void onRankEnded(ToCoordinator.RankEnded end) {
        if (end.run() != run) {
            return;
        }
        begin();
        if (end.failure() != null) {
            fail(end.failure());
        }
        if (shared.ended.get(end.rank())) {
            return;
        }
        shared.ended.set(end.rank());
        ended++;
        each(session -> session.rankEnded(end.rank()));
        endRunIfOver();
    }

    private void onNodeLost(ToCoordinator.NodeLost loss) {
        Topology topology = services.topology();
        int node = loss.node();
        if (shared.lost.get(node)) {
            return;
        }
        shared.lost.set(node);
        String reason = topology.describe(node) + " " + loss.reason();
        BitSet ranks = new BitSet();
        ranks.set(topology.firstRank(node), topology.firstRank(node + 1));
        boolean running = begun && ranks.stream().anyMatch(rank -> !shared.ended.get(rank));
        if (!ranks.isEmpty()) {
            jobFailure = jobFailure != null ? jobFailure : reason;
            if (running) {
                fail(reason);
            }
        } else if (!sessions.isEmpty()) {
            LOG.warn("{}", Names.printable(reason));
        }
        each(session -> session.nodeLost(node, reason));
        if (running) {
            giveUpOnLostRanks();
        }
    }

    /** A node that leaves between runs fails only a run that is then begun. */
    private void begin() {
        boolean doomed = !begun && jobFailure != null;
        begun = true;
        if (doomed) {
            giveUpOnLostRanks();
        }
    }

    private void giveUpOnLostRanks() {
        fail(requireNonNull(jobFailure));
        Topology topology = services.topology();
        shared.lost.stream().forEach(node -> shared.ended.set(topology.firstRank(node), topology.firstRank(node + 1)));
        ended = shared.ended.cardinality();
        endRunIfOver();
    }

    /** A failed file is remembered until the run ends, for the ranks that come late. */
    private void onClosed(FileId file) {
        sessions.computeIfPresent(file, (unused, session) -> session.failed() ? session : null);
        endRunIfOver();
    }

    private void fail(String reason) {
        if (runFailure != null) {
            return;
        }
        runFailure = reason;
        each(session -> session.fail(reason));
        broadcast(new ToNode.RunFailed(run, reason));
    }

    private void endRunIfOver() {
        if (ended < services.topology().ranks() || !sessions.values().stream().allMatch(FileSession::closed)) {
            return;
        }
        broadcast(new ToNode.RunEnded(run++));
        sessions.clear();
        shared.ended.clear();
        ended = 0;
        runFailure = null;
        begun = false;
    }

    /** This node hears last: it may say farewell at once, and the others must have the outcome before that. */
    private void broadcast(ToNode message) {
        IntStream.iterate(services.topology().nodes() - 1, node -> node >= 0, node -> node - 1)
                .filter(node -> !shared.lost.get(node))
                .forEach(node -> services.post().toNode(node, message));
    }

    private void each(Consumer<FileSession> step) {
        List.copyOf(sessions.values()).forEach(session -> session.guarded(() -> step.accept(session)));
    }

    private CompletionStage<List<Monitor.FileStatus>> status() {
        CompletableFuture<List<Monitor.FileStatus>> answer = new CompletableFuture<>();
        services.post()
                .toCoordinator(new ToCoordinator.Resume(() -> answer.complete(sessions.values().stream()
                        .filter(session -> !session.closed())
                        .map(FileSession::status)
                        .toList())));
        return answer;
    }
}
