package org.h5collective.internal.cluster;

import akka.actor.ExtendedActorSystem;
import akka.actor.Props;
import akka.actor.typed.ActorSystem;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.h5collective.internal.channel.Cbor;
import org.h5collective.internal.channel.DataChannel;
import org.h5collective.internal.node.Engine;
import org.h5collective.internal.node.Peers;
import org.h5collective.internal.protocol.Exchange;
import org.h5collective.internal.protocol.Message;
import org.h5collective.internal.protocol.Offers;
import org.h5collective.internal.protocol.ToNode;
import org.h5collective.internal.protocol.Topology;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;

/** The other nodes of a cluster. All control messages run between node 0 and another node. */
public final class ClusterPeers implements Peers, AutoCloseable {
    static final String DEAD = "has died or is cut off";
    /** Longer than the cluster takes to down a node; this catches a link that is broken while the node seems well. */
    private static final long SILENT_TICKS = Duration.ofSeconds(60).dividedBy(Gateway.TICK);

    private static final long BURST_MICROS = 200;
    private static final Duration FAREWELL = Duration.ofSeconds(3);
    private static final ObjectReader READER = Cbor.MAPPER.readerFor(Envelope.class);

    /** A message for a rank, an aggregator or a node. Without one it is the sender's farewell. */
    record Envelope(int index, @Nullable Message message) {}

    private final int self;
    private final DataChannel channel;
    private final Map<Integer, ReliableLink> links = new ConcurrentHashMap<>();
    private final CompletableFuture<Wire.Roster> roster = new CompletableFuture<>();
    private final CompletableFuture<Optional<Engine>> engine = new CompletableFuture<>();

    public ClusterPeers(ActorSystem<?> system, Wire.Hello own, DataChannel channel, Duration patience) {
        this.self = own.node();
        this.channel = channel;
        ((ExtendedActorSystem) system.classicSystem())
                .systemActorOf(
                        Props.create(Gateway.class, () -> new Gateway(this, own, patience))
                                .withDispatcher("h5collective.dispatchers.aggregator"),
                        Gateway.NAME);
    }

    /** Waits until all nodes are there. */
    public Topology await() {
        try {
            return new Topology(roster.get().hosts());
        } catch (ExecutionException e) {
            throw new H5Exception(H5Exception.describe(e), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new H5Exception("interrupted while waiting for the other nodes", e);
        }
    }

    @Override
    public Exchange exchange(Offers local) {
        Wire.Roster all = roster.join();
        return channel.open(
                new DataChannel.Job(
                        await(),
                        self,
                        all.nodes().stream()
                                .map(node -> new InetSocketAddress(node.host(), node.dataPort()))
                                .toList(),
                        all.token()),
                local);
    }

    @Override
    public void start(Engine started) {
        engine.complete(Optional.of(started));
    }

    @Override
    public void send(int node, int index, Message message) {
        send(node, new Envelope(index, message));
    }

    @Override
    public void leave() {
        links.keySet().forEach(node -> send(node, new Envelope(0, null)));
    }

    /** Says farewell, and waits a moment for the others to have heard all. */
    @Override
    public synchronized void close() {
        if (engine.complete(Optional.empty())) {
            leave();
        }
        try {
            for (Instant end = Instant.now().plus(FAREWELL);
                    !links.values().stream().allMatch(ReliableLink::drained)
                            && Instant.now().isBefore(end); ) {
                wait(5);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        links.clear();
    }

    void connect(int node, Consumer<Wire.Packet> transport) {
        links.put(
                node,
                new ReliableLink(
                        transport,
                        CompletableFuture.delayedExecutor(BURST_MICROS, TimeUnit.MICROSECONDS, Runnable::run)));
    }

    void agreed(Wire.Roster all) {
        roster.complete(all);
    }

    void refused(String reason) {
        roster.completeExceptionally(new H5Exception(reason));
    }

    /** @param from the node that has the sender's address, if any */
    void receive(Wire.Packet packet, @Nullable Integer from) throws IOException {
        ReliableLink link = from == null ? null : links.get(from);
        if (from == null || link == null) {
            return;
        }
        for (byte[] bytes : link.receive(packet)) {
            Envelope envelope = READER.readValue(bytes);
            Message message = envelope.message;
            if (message == null) {
                link.acknowledge();
                lose(from, "has left the job", true);
            } else if (message instanceof ToNode.Lost lost) {
                channel.lose(lost.node());
            } else {
                withEngine(own -> own.deliver(envelope.index, message));
            }
        }
    }

    void tick() {
        links.forEach((node, link) -> {
            if (link.tick() > SILENT_TICKS) {
                lose(node, DEAD, false);
            }
        });
    }

    void lose(int node, String reason, boolean orderly) {
        if (links.remove(node) == null) {
            return;
        }
        channel.lose(node);
        if (node == 0) {
            channel.close();
        } else if (!orderly) {
            links.keySet().forEach(other -> send(other, 0, new ToNode.Lost(node)));
        }
        withEngine(own -> own.lost(node, reason, orderly));
    }

    /** The cluster has given this node up, or its own part of the cluster. */
    void isolated() {
        refused("this node has been shut out of the cluster");
        links.keySet().forEach(node -> lose(node, DEAD, false));
    }

    /** The gateway waits here for the moment in which the engine starts, which keeps the messages in order. */
    private void withEngine(Consumer<Engine> action) {
        engine.join().ifPresent(action);
    }

    private void send(int node, Envelope envelope) {
        ReliableLink link = links.get(node);
        try {
            if (link != null) {
                link.send(Cbor.MAPPER.writeValueAsBytes(envelope));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
