package org.h5collective.internal.aggregator;

import akka.actor.typed.Behavior;
import akka.actor.typed.PostStop;
import akka.actor.typed.javadsl.Behaviors;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.h5collective.internal.format.filter.Pipeline;
import org.h5collective.internal.memory.BufferPool;
import org.h5collective.internal.protocol.Domain;
import org.h5collective.internal.protocol.Effort;
import org.h5collective.internal.protocol.Exchange;
import org.h5collective.internal.protocol.FileId;
import org.h5collective.internal.protocol.Post;
import org.h5collective.internal.protocol.ToAggregator;
import org.h5collective.internal.protocol.ToCoordinator;
import org.h5collective.model.H5Exception;

/** Writes or reads one file domain after another. It blocks, so it needs a thread of its own. */
public final class Aggregator {
    private final int number;
    private final Post post;
    private final NodeFiles files;
    private final Exchange exchange;
    private final BufferPool buffers;
    private final Pipeline pipeline = new Pipeline();
    private final Assembly assembly = new Assembly();

    private Aggregator(int number, Post post, NodeFiles files, Exchange exchange, BufferPool buffers) {
        this.number = number;
        this.post = post;
        this.files = files;
        this.exchange = exchange;
        this.buffers = buffers;
    }

    public static Behavior<ToAggregator> create(
            int number, Post post, NodeFiles files, Exchange exchange, BufferPool buffers) {
        return Behaviors.setup(context -> {
            Aggregator aggregator = new Aggregator(number, post, files, exchange, buffers);
            return Behaviors.receive(ToAggregator.class)
                    .onMessage(ToAggregator.Work.class, aggregator::onWork)
                    .onSignal(PostStop.class, stop -> aggregator.onStop())
                    .build();
        });
    }

    /** Every domain is answered, whatever goes wrong, so that the coordinator never waits in vain. */
    private Behavior<ToAggregator> onWork(ToAggregator.Work order) {
        ToCoordinator.Done done;
        try {
            done = perform(order);
        } catch (Exception | Error e) {
            done = new ToCoordinator.Done(
                    order.file(), number, order.number(), List.of(), Effort.NONE, H5Exception.describe(e));
        }
        post.toCoordinator(done);
        return Behaviors.same();
    }

    private ToCoordinator.Done perform(ToAggregator.Work order) throws IOException, InterruptedException {
        Domain domain = order.domain();
        OpenFile file = files.get(order.file());
        file.enter();
        try (Workspace work = new Workspace(file, domain, buffers, pipeline);
                Exchange.Pieces pieces = exchange.open(domain)) {
            List<Domain.Stored> stored = List.of();
            if (domain.reads()) {
                new DomainReader(domain, work, pieces).run();
            } else {
                stored = new DomainWriter(domain, work, assembly, pieces, bytes -> lease(order.file(), file, bytes))
                        .run();
            }
            return new ToCoordinator.Done(order.file(), number, order.number(), stored, work.effort(), null);
        } finally {
            assembly.release();
            file.leave();
        }
    }

    private long lease(FileId id, OpenFile file, long bytes) {
        CompletableFuture<Long> granted = file.awaitLease(number);
        post.toCoordinator(new ToCoordinator.Lease(id, number, bytes));
        return granted.join();
    }

    private Behavior<ToAggregator> onStop() {
        pipeline.close();
        return Behaviors.same();
    }
}
