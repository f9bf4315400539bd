package org.h5collective.internal.cluster;

import akka.actor.AbstractActorWithTimers;
import akka.actor.ActorRef;
import akka.actor.Address;
import akka.actor.typed.javadsl.Receive;
import akka.cluster.Cluster;
import akka.cluster.ClusterEvent;
import akka.cluster.Member;
import akka.cluster.MemberStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one actor that other nodes talk to. It gets the job together, passes on packets and reports lost nodes. */
final class Gateway extends AbstractActorWithTimers {
    static final String NAME = "h5collective-gateway";
    static final String COORDINATOR_ROLE = "coordinator";
    static final Duration TICK = Duration.ofMillis(100);
    private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);

    private enum Tick {
        TICK
    }

    private final ClusterPeers peers;
    private final Wire.Hello own;
    private final Cluster cluster = Cluster.get(getContext().getSystem());
    private final Enrolment enrolment;
    private final Map<ActorRef, Integer> callers = new HashMap<>();
    private final Map<Address, Integer> partners = new HashMap<>();
    private final Instant deadline;
    private Instant nextWarning = Instant.now().plusSeconds(30);
    private @Nullable Wire verdict;

    Gateway(ClusterPeers peers, Wire.Hello own, Duration patience) {
        this.peers = peers;
        this.own = own;
        this.enrolment = new Enrolment(own);
        // Node 0 knows who is missing, so the others let it speak first.
        this.deadline = Instant.now().plus(patience).plusSeconds(own.node() == 0 ? 0 : 5);
    }

    @Override
    public void preStart() {
        cluster.subscribe(getSelf(), ClusterEvent.initialStateAsEvents(), ClusterEvent.MemberEvent.class);
        getTimers().startTimerWithFixedDelay(Tick.TICK, Tick.TICK, TICK);
    }

    @Override
    public void postStop() {
        peers.isolated();
    }

    @Override
    public void preRestart(Throwable reason, Optional<Object> message) {
        LOG.error("the gateway has crashed", reason);
        peers.isolated();
    }

    @Override
    public Receive createReceive() {
        return receiveBuilder()
                .match(
                        Wire.Packet.class,
                        packet -> peers.receive(
                                packet, partners.get(getSender().path().address())))
                .match(Tick.class, tick -> onTick())
                .match(Wire.Hello.class, this::onHello)
                .match(Wire.Roster.class, this::onRoster)
                .match(Wire.Refusal.class, this::onRefusal)
                .match(ClusterEvent.MemberEvent.class, event -> onMember(event.member()))
                .build();
    }

    private void onTick() {
        if (verdict != null) {
            peers.tick();
            return;
        }
        for (Member member : cluster.state().getMembers()) {
            if (member.hasRole(COORDINATOR_ROLE)
                    && cluster.selfMember().status().equals(MemberStatus.up())) {
                getContext()
                        .actorSelection(member.address() + "/system/" + NAME)
                        .tell(own, getSelf());
            }
        }
        String awaited = own.node() == 0 && !callers.isEmpty()
                ? enrolment.missing()
                : cluster.state().members().isEmpty() ? "the seed nodes" : "node 0";
        if (Instant.now().isAfter(deadline)) {
            decide(
                    new Wire.Refusal(
                            "the job cannot start: " + awaited
                                    + " did not answer in time; check the nodes' numbers, seeds, job name and certificates, or raise h5collective.cluster.join-timeout"));
        } else if (Instant.now().isAfter(nextWarning)) {
            nextWarning = nextWarning.plusSeconds(30);
            LOG.warn("waiting for {}", awaited);
        }
    }

    private void onHello(Wire.Hello hello) {
        if (verdict != null) {
            boolean late = verdict instanceof Wire.Roster && !callers.containsKey(getSender());
            getSender()
                    .tell(
                            late
                                    ? new Wire.Refusal("duplicate ranks: the job has started, and has a node "
                                            + hello.node() + " already")
                                    : verdict,
                            getSelf());
            return;
        }
        callers.put(getSender(), hello.node());
        try {
            enrolment.add(
                    hello,
                    (getSender().equals(getSelf())
                                    ? cluster.selfAddress()
                                    : getSender().path().address())
                            .hostPort()
                            .replaceFirst(".*@", ""));
            if (enrolment.complete()) {
                decide(enrolment.roster());
            }
        } catch (H5Exception e) {
            decide(new Wire.Refusal(H5Exception.describe(e)));
        }
    }

    private void decide(Wire decision) {
        callers.keySet().stream()
                .filter(caller -> !caller.equals(getSelf()))
                .forEach(caller -> caller.tell(decision, getSelf()));
        if (decision instanceof Wire.Roster roster) {
            start(roster, callers);
        } else {
            onRefusal((Wire.Refusal) decision);
        }
    }

    private void onRoster(Wire.Roster roster) {
        if (verdict == null) {
            start(roster, Map.of(getSender(), 0));
        }
    }

    private void onRefusal(Wire.Refusal refusal) {
        if (verdict == null) {
            verdict = refusal;
            peers.refused(refusal.reason());
        }
    }

    private void start(Wire.Roster roster, Map<ActorRef, Integer> gateways) {
        verdict = roster;
        ActorRef self = getSelf();
        gateways.forEach((gateway, node) -> {
            if (node != own.node()) {
                partners.put(gateway.path().address(), node);
                peers.connect(node, packet -> gateway.tell(packet, self));
            }
        });
        peers.agreed(roster);
    }

    private void onMember(Member member) {
        if (!member.status().equals(MemberStatus.down()) && !member.status().equals(MemberStatus.removed())) {
            return;
        }
        Integer node = partners.get(member.address());
        if (member.address().equals(cluster.selfAddress())) {
            peers.isolated();
        } else if (node != null) {
            peers.lose(node, ClusterPeers.DEAD, false);
        }
    }
}
