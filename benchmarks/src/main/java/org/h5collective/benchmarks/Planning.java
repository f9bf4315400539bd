package org.h5collective.benchmarks;

import akka.actor.typed.ActorSystem;
import akka.actor.typed.javadsl.Behaviors;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.h5collective.data.Data;
import org.h5collective.data.DatasetSpec;
import org.h5collective.internal.format.io.LocalDisk;
import org.h5collective.internal.memory.Direction;
import org.h5collective.internal.node.Engine;
import org.h5collective.internal.node.Peers;
import org.h5collective.internal.protocol.Change;
import org.h5collective.internal.protocol.Effort;
import org.h5collective.internal.protocol.Exchange;
import org.h5collective.internal.protocol.FileId;
import org.h5collective.internal.protocol.Message;
import org.h5collective.internal.protocol.Offers;
import org.h5collective.internal.protocol.Request;
import org.h5collective.internal.protocol.Settings;
import org.h5collective.internal.protocol.ToAggregator;
import org.h5collective.internal.protocol.ToCoordinator;
import org.h5collective.internal.protocol.ToNode;
import org.h5collective.internal.protocol.ToWorker;
import org.h5collective.internal.protocol.Topology;
import org.h5collective.internal.worker.ClaimBuilder;
import org.h5collective.model.Access;
import org.h5collective.model.Datatype;
import org.h5collective.model.Filter;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Overlap;
import org.h5collective.model.Report;
import org.h5collective.model.Selection;
import org.slf4j.LoggerFactory;

/**
 * Times the coordinator on one collective of many ranks, each with a tile of a compressed grid: {@code Planning FILE}. The
 * other nodes are stand-ins that answer at once and write nothing, so all time is the coordinator's, without decoding.
 */
public final class Planning implements Peers {
    private static final int RANKS = 100_000;
    private static final int RANKS_PER_NODE = 100;
    private static final int ACROSS = 400;
    private static final int TILE = 100;
    private static final int RUNS = 6;
    private static final Data VALUES = Data.of(new double[TILE * TILE]);
    private static final FileId FILE = new FileId(0, 0);

    private final BlockingQueue<Message> inbox = new LinkedBlockingQueue<>();

    private Planning() {}

    public static void main(String[] arguments) throws InterruptedException {
        LoggerFactory.getILoggerFactory();
        ActorSystem<Void> system = ActorSystem.create(Behaviors.empty(), "planning");
        Topology topology = new Topology(IntStream.rangeClosed(0, RANKS / RANKS_PER_NODE)
                .mapToObj(node -> Topology.Host.of(node, "host", node == 0 ? 0 : RANKS_PER_NODE, node == 0 ? 0 : 8))
                .toList());
        Settings settings = Settings.of(system.settings().config().getConfig("h5collective"));
        for (int run = 0; run < RUNS; run++) {
            Planning others = new Planning();
            try (Engine engine = new Engine(system, settings, topology, 0, new LocalDisk(false), others)) {
                others.collective(engine, rank -> new Request.Open(arguments[0], Access.CREATE));
                long start = System.nanoTime();
                Report report = others.collective(engine, Planning::tile);
                System.out.printf(
                        Locale.ROOT,
                        "%d ranks, %d domains: planned in %.3f s, all served in %.3f s%n",
                        RANKS,
                        report.domains(),
                        report.planNanos() / 1e9,
                        (System.nanoTime() - start) / 1e9);
            }
        }
        system.terminate();
    }

    @Override
    public void send(int node, int index, Message message) {
        if (message instanceof ToNode.Attach) {
            inbox.add(new ToCoordinator.Acknowledged(FILE, node, ToCoordinator.Duty.ATTACH, null));
        } else if (message instanceof ToAggregator.Work work) {
            inbox.add(new ToCoordinator.Done(FILE, index, work.number(), List.of(), Effort.NONE, null));
        } else if (message instanceof ToWorker.Answer) {
            inbox.add(message);
        }
    }

    @Override
    public Exchange exchange(Offers local) {
        return local;
    }

    private Report collective(Engine engine, IntFunction<Request> requests) throws InterruptedException {
        IntStream.range(0, RANKS)
                .forEach(rank -> engine.deliver(0, new ToCoordinator.Submit(FILE, rank, 0, requests.apply(rank))));
        for (int answers = 0; ; ) {
            Message message = inbox.take();
            if (!(message instanceof ToWorker.Answer answer)) {
                engine.deliver(0, message);
            } else if (answer.failure() != null) {
                throw new H5Exception(answer.failure());
            } else if (++answers == RANKS) {
                return answer.report();
            }
        }
    }

    private static Request tile(int rank) {
        DatasetSpec grid = DatasetSpec.of(Datatype.FLOAT64, (long) RANKS / ACROSS * TILE, (long) ACROSS * TILE)
                .withChunks(128, 128)
                .withFilters(Filter.gzip(4));
        ClaimBuilder claim = new ClaimBuilder("/d", Direction.GATHER);
        claim.add(
                Selection.box(
                        new long[] {(long) rank / ACROSS * TILE, (long) rank % ACROSS * TILE}, new long[] {TILE, TILE}),
                VALUES);
        return new Request.Transfer(
                List.of(new Change.Declare("/d", grid)), List.of(claim.build()), Overlap.MUST_AGREE, false, null);
    }
}
