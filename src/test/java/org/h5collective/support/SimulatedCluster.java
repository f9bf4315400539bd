package org.h5collective.support;

import com.typesafe.config.Config;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.h5collective.internal.channel.Cbor;
import org.h5collective.internal.channel.DataChannel;
import org.h5collective.internal.cluster.ReliableLink;
import org.h5collective.internal.cluster.Wire;
import org.h5collective.internal.format.io.Disk;
import org.h5collective.internal.node.Engine;
import org.h5collective.internal.node.Peers;
import org.h5collective.internal.node.Threads;
import org.h5collective.internal.protocol.Exchange;
import org.h5collective.internal.protocol.Message;
import org.h5collective.internal.protocol.Offers;
import org.h5collective.internal.protocol.Settings;
import org.h5collective.internal.protocol.Topology;
import org.h5collective.model.H5Exception;
import org.h5collective.rank.RankCode;

/** Nodes in one JVM, with the real links, encoding and data channel, on a network that delays, reorders, repeats and loses packets. */
public final class SimulatedCluster implements AutoCloseable {
    public final List<Engine> engines = new ArrayList<>();
    private final ScheduledExecutorService network = Executors.newSingleThreadScheduledExecutor();
    private final Map<List<Integer>, ReliableLink> links = new ConcurrentHashMap<>();
    private final List<DataChannel> channels = new ArrayList<>();
    private final Set<Integer> dead = ConcurrentHashMap.newKeySet();
    private final AtomicInteger messages = new AtomicInteger();
    private final Random chance;
    private final double loss;
    private volatile IntConsumer onMessage = count -> {};

    public record Envelope(int index, Message message) {}

    public SimulatedCluster(long seed, double loss, Config config, List<Topology.Host> hosts, IntFunction<Disk> disks)
            throws IOException {
        this.chance = new Random(seed);
        this.loss = loss;
        Topology topology = new Topology(hosts);
        for (int node = 0; node < hosts.size(); node++) {
            channels.add(new DataChannel(
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), null, Threads.named("data")));
        }
        List<InetSocketAddress> addresses = channels.stream()
                .map(channel -> new InetSocketAddress(InetAddress.getLoopbackAddress(), channel.port()))
                .toList();
        for (int node = 0; node < hosts.size(); node++) {
            int self = node;
            engines.add(new Engine(
                    Jobs.SYSTEM,
                    Settings.of(config.getConfig("h5collective")),
                    topology,
                    node,
                    disks.apply(node),
                    new Peers() {
                        @Override
                        public void send(int to, int index, Message message) {
                            try {
                                link(self, to).send(Cbor.MAPPER.writeValueAsBytes(new Envelope(index, message)));
                            } catch (IOException e) {
                                throw new UncheckedIOException(e);
                            }
                        }

                        @Override
                        public Exchange exchange(Offers local) {
                            return channels.get(self)
                                    .open(
                                            new DataChannel.Job(
                                                    topology, self, addresses, new byte[DataChannel.TOKEN_BYTES]),
                                            local);
                        }

                        @Override
                        public void leave() {
                            cutOff(self);
                        }
                    }));
        }
        var unused = network.scheduleWithFixedDelay(
                () -> links.values().forEach(ReliableLink::tick), 1, 1, TimeUnit.MILLISECONDS);
    }

    /** Calls back with the number of each message that is delivered. */
    public void onMessage(IntConsumer action) {
        onMessage = action;
    }

    public long traffic() {
        return channels.stream().mapToLong(DataChannel::traffic).sum() / 2;
    }

    /** Partitions a node from all others, who notice a little later. It lives on, and may still write. */
    public void cutOff(int node) {
        if (dead.add(node)) {
            later(2000, () -> {
                channels.forEach(channel -> channel.lose(node));
                IntStream.range(0, engines.size())
                        .filter(other -> other != node)
                        .forEach(other -> {
                            channels.get(node).lose(other);
                            engines.get(other).lost(node, "is cut off", false);
                            engines.get(node).lost(other, "is cut off", false);
                        });
            });
        }
    }

    /** Runs the code on all nodes, and returns each one's failure, or null. */
    public List<String> run(RankCode code) {
        List<CompletableFuture<String>> outcomes = engines.stream()
                .map(engine -> CompletableFuture.runAsync(() -> engine.run(code), task -> new Thread(task).start())
                        .handle((unused, failure) -> failure == null ? null : H5Exception.describe(failure)))
                .toList();
        return outcomes.stream()
                .map(outcome -> outcome.orTimeout(60, TimeUnit.SECONDS).join())
                .toList();
    }

    @Override
    public void close() {
        network.shutdownNow();
        channels.forEach(DataChannel::close);
        engines.forEach(Engine::close);
    }

    private ReliableLink link(int from, int to) {
        return links.computeIfAbsent(
                List.of(from, to),
                unused -> new ReliableLink(
                        packet -> {
                            for (int copies = chance.nextDouble() < loss ? 0 : chance.nextDouble() < loss ? 2 : 1;
                                    copies > 0;
                                    copies--) {
                                later(loss == 0 ? 0 : chance.nextInt(300), () -> arrive(from, to, packet));
                            }
                        },
                        task -> later(50, task)));
    }

    private void arrive(int from, int to, Wire.Packet packet) {
        for (byte[] bytes : link(to, from).receive(packet)) {
            onMessage.accept(messages.incrementAndGet());
            try {
                Envelope envelope = Cbor.MAPPER.readValue(bytes, Envelope.class);
                if (!dead.contains(from) && !dead.contains(to)) {
                    engines.get(to).deliver(envelope.index, envelope.message);
                }
            } catch (IOException e) {
                engines.get(to).fail("a message cannot be decoded: " + e);
            }
        }
    }

    private void later(int micros, Runnable action) {
        try {
            var unused = network.schedule(action, micros, TimeUnit.MICROSECONDS);
        } catch (RejectedExecutionException closed) {
            dead.add(-1);
        }
    }
}
