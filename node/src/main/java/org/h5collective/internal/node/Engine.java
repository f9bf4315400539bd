package org.h5collective.internal.node;

import akka.actor.typed.ActorSystem;
import java.net.URI;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import org.h5collective.internal.aggregator.Aggregator;
import org.h5collective.internal.aggregator.NodeFiles;
import org.h5collective.internal.coordinator.Coordinator;
import org.h5collective.internal.coordinator.Monitor;
import org.h5collective.internal.coordinator.Services;
import org.h5collective.internal.format.io.Disk;
import org.h5collective.internal.memory.BufferPool;
import org.h5collective.internal.protocol.Exchange;
import org.h5collective.internal.protocol.Message;
import org.h5collective.internal.protocol.Offers;
import org.h5collective.internal.protocol.Settings;
import org.h5collective.internal.protocol.ToCoordinator;
import org.h5collective.internal.protocol.ToNode;
import org.h5collective.internal.protocol.Topology;
import org.h5collective.internal.tiling.Analysis;
import org.h5collective.internal.worker.Calls;
import org.h5collective.internal.worker.Line;
import org.h5collective.internal.worker.Worker;
import org.h5collective.model.H5Exception;
import org.h5collective.rank.RankCode;
import org.jspecify.annotations.Nullable;

/** One node of a job, from the start of its actors to their end. */
public final class Engine implements AutoCloseable {
    /** Each is a thread. */
    public static final int MAX_RANKS = 16_384;

    private static final long STOP_SECONDS = 30;

    private final Topology topology;
    private final int node;
    private final Peers peers;
    private final Router router;
    private final Actors actors;
    private final Monitor monitor = new Monitor();
    private final BufferPool buffers;
    private final ExecutorService blocking = Executors.newCachedThreadPool(Threads.named("io"));
    private final ExecutorService analysts =
            Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors(), Threads.named("analyst"));
    private final ExecutorService callbacks = new ForkJoinPool();
    private final NodeFiles files;
    private final List<Calls> calls;
    private final Runs runs = new Runs();
    private final BitSet gone = new BitSet();
    private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    private final CompletableFuture<Optional<String>> served = new CompletableFuture<>();
    private final Deque<Runnable> closers = new ConcurrentLinkedDeque<>();
    private final ReentrantLock running = new ReentrantLock();
    private volatile boolean closed;
    private volatile @Nullable URI management;

    private int nextRun;

    public Engine(ActorSystem<?> system, Settings settings, Topology topology, int node, Disk disk, Peers peers) {
        Topology.Host host = topology.host(node);
        Offers offers = new Offers();
        this.topology = topology;
        this.node = node;
        this.peers = peers;
        this.buffers = new BufferPool(settings.bufferBytes());
        this.router = new Router(topology, node, peers, this::obey);
        this.files = new NodeFiles(node, disk, router, blocking);
        this.calls = IntStream.range(0, host.ranks())
                .mapToObj(i -> new Calls(topology.firstRank(node) + i, offers))
                .toList();

        Exchange exchange = peers.exchange(offers);
        this.actors = Actors.spawn(
                system,
                node == 0
                        ? Coordinator.create(new Services(topology, settings, router, disk, files, blocking, monitor))
                        : null,
                topology.firstRank(node),
                IntStream.range(0, host.ranks())
                        .mapToObj(i -> Worker.create(topology.firstRank(node) + i, calls.get(i), router, analysts))
                        .toList(),
                topology.firstAggregator(node),
                IntStream.range(0, host.aggregators())
                        .mapToObj(i ->
                                Aggregator.create(topology.firstAggregator(node) + i, router, files, exchange, buffers))
                        .toList(),
                reason -> fail(topology.describe(node) + " has failed: " + reason),
                () -> stopped.complete(true));
        router.deliverTo(actors);
        peers.start(this);
    }

    public static int checkedRanks(int ranks) {
        if (ranks > MAX_RANKS) {
            throw new H5Exception("a JVM hosts at most " + MAX_RANKS + " ranks, not " + ranks + "; use more nodes");
        }
        return ranks;
    }

    public Topology topology() {
        return topology;
    }

    public int node() {
        return node;
    }

    public Monitor monitor() {
        return monitor;
    }

    public long bufferBytes() {
        return buffers.lentBytes();
    }

    public Optional<URI> management() {
        return Optional.ofNullable(management);
    }

    public void managedAt(URI address) {
        management = address;
    }

    /** Adds something to close after the engine, before all that was added earlier. */
    public void onClose(Runnable closer) {
        closers.push(closer);
    }

    public void run(RankCode code) {
        if (!running.tryLock()) {
            throw new H5Exception("a job makes one run at a time");
        }
        int number = nextRun++;
        try {
            runs.get(number)
                    .perform(
                            IntStream.range(0, calls.size())
                                    .mapToObj(local -> line(local, number))
                                    .toList(),
                            code);
        } finally {
            runs.forget(number);
            running.unlock();
        }
    }

    public void serve() {
        if (!calls.isEmpty()) {
            throw new H5Exception("this node has ranks, so it must run their code");
        }
        runs.serve();
        Optional<String> failure = served.join().or(runs::lastFailure);
        if (failure.isPresent()) {
            throw new H5Exception(failure.get());
        }
    }

    /** Hands a message to this node's rank or aggregator of that number, to its coordinator, or to the node itself. */
    public void deliver(int index, Message message) {
        router.deliver(index, message);
    }

    /** Takes the news that another node is gone, in good order or not. */
    public void lost(int other, String reason, boolean orderly) {
        boolean deserted;
        synchronized (this) {
            gone.set(other);
            deserted = gone.stream().map(left -> topology.host(left).ranks()).sum() == topology.ranks();
        }
        String message = topology.describe(other) + " " + reason;
        if (other != 0 && node == 0) {
            router.toCoordinator(new ToCoordinator.NodeLost(other, reason));
        }
        if (other == 0 || (node == 0 && deserted)) {
            served.complete(orderly ? Optional.empty() : Optional.of(message));
            fail(message);
        }
    }

    /** Ends this node's part in the job for good. */
    public void fail(String reason) {
        if (!runs.abort(reason)) {
            return;
        }
        files.detachAll();
        calls.forEach(call -> call.cut(reason));
        served.complete(Optional.of(reason));
        peers.leave();
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        served.complete(Optional.empty());
        fail("the job is closed");
        actors.parent().tell(new Actors.Stop(null));
        stopped.completeOnTimeout(false, STOP_SECONDS, TimeUnit.SECONDS).join();
        closed = true;
        router.deliverTo(null);
        closers.forEach(Runnable::run);
        callbacks.shutdown();
        analysts.shutdown();
        blocking.shutdown();
        Threads.await(blocking, STOP_SECONDS);
        buffers.close();
    }

    private Line line(int local, int run) {
        int rank = topology.firstRank(node) + local;
        return new Line(
                rank,
                topology.ranks(),
                run,
                calls.get(local),
                message -> router.toWorker(rank, message),
                new Analysis(),
                callbacks,
                calls.size() <= Runtime.getRuntime().availableProcessors());
    }

    private void obey(ToNode message) {
        if (message instanceof ToNode.Granted lease) {
            files.grant(lease);
        } else if (message instanceof ToNode.Attach order) {
            files.attach(order);
        } else if (message instanceof ToNode.Force order) {
            files.force(order.file());
        } else if (message instanceof ToNode.Detach order) {
            files.detach(order.file());
        } else if (message instanceof ToNode.RunFailed failed) {
            runs.get(failed.run()).fail(failed.failure());
        } else if (message instanceof ToNode.RunEnded ended) {
            runs.get(ended.run()).end();
        }
    }
}
