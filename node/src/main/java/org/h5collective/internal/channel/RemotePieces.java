package org.h5collective.internal.channel;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.h5collective.internal.memory.Direction;
import org.h5collective.internal.protocol.Domain;
import org.h5collective.internal.protocol.Exchange;
import org.h5collective.internal.tiling.RunSink;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;

/** The pieces of one domain, on this node and on others. Those on this node never touch the network. */
final class RemotePieces implements Exchange.Pieces {
    private record Line(Conduit conduit, int pieces, Deque<int[]> runs) {}

    private interface Talk {
        void run() throws IOException;
    }

    private final DataChannel channel;
    private final DataChannel.Job job;
    private final Domain domain;
    private final Exchange.Pieces local;
    private final Map<Integer, Line> lines = new TreeMap<>();
    private boolean complete;

    private RemotePieces(DataChannel channel, DataChannel.Job job, Domain domain, Exchange.Pieces local) {
        this.channel = channel;
        this.job = job;
        this.domain = domain;
        this.local = local;
    }

    static Exchange.Pieces open(DataChannel channel, DataChannel.Job job, Domain domain, Exchange.Pieces local) {
        Map<Order.View, Integer> numbers = new LinkedHashMap<>();
        int[] views = domain.targets().stream()
                .mapToInt(target -> numbers.computeIfAbsent(
                        new Order.View(target.schema().type(), target.tiling()), unused -> numbers.size()))
                .toArray();
        Map<Integer, List<Order.Piece>> wanted = new TreeMap<>();
        for (Domain.Task task : domain.tasks()) {
            for (Domain.Source source : task.sources()) {
                int node = job.topology().nodeOfRank(source.rank());
                if (node != job.node()) {
                    wanted.computeIfAbsent(node, unused -> new ArrayList<>())
                            .add(new Order.Piece(views[task.target()], task.tile(), source));
                }
            }
        }
        RemotePieces pieces = new RemotePieces(channel, job, domain, local);
        try {
            wanted.forEach((node, list) -> pieces.talk(node, () -> {
                Line line = new Line(channel.borrow(job, node), list.size(), new ArrayDeque<>());
                pieces.lines.put(node, line);
                new Order(domain.reads(), List.copyOf(numbers.keySet()), list).send(line.conduit);
            }));
        } catch (RuntimeException e) {
            pieces.close();
            throw e;
        }
        return pieces;
    }

    @Override
    public void visit(Domain.Task task, Domain.Source source, RunSink sink) throws IOException {
        int node = job.topology().nodeOfRank(source.rank());
        Line line = lines.get(node);
        if (line == null) {
            local.visit(task, source, sink);
            return;
        }
        talk(node, () -> {
            for (int i = line.runs.isEmpty() ? line.pieces : 0; i > 0; i--) {
                line.conduit.requireOk();
                line.runs.add(line.conduit.descriptors.receive(line.conduit));
            }
            int[] runs = line.runs.remove();
            Descriptors.replay(
                    runs,
                    new Flow(
                            line.conduit,
                            domain.targets().get(task.target()).schema().type(),
                            Descriptors.elements(runs),
                            domain.reads() ? Direction.GATHER : Direction.SCATTER),
                    sink);
        });
    }

    @Override
    public @Nullable Consumer<ByteBuffer> stored(Domain.Task task) {
        return task.sources().stream().allMatch(source -> job.topology().nodeOfRank(source.rank()) == job.node())
                ? local.stored(task)
                : null;
    }

    @Override
    public void flush() {
        if (domain.reads()) {
            lines.forEach((node, line) -> talk(node, line.conduit::flush));
            lines.forEach((node, line) -> talk(node, line.conduit::requireOk));
        }
        complete = true;
    }

    /** A connection that was left in the middle of a domain cannot be used again. */
    @Override
    public void close() {
        lines.forEach((node, line) -> {
            if (complete) {
                channel.giveBack(node, line.conduit);
            } else {
                line.conduit.close();
            }
        });
    }

    private void talk(int node, Talk talk) {
        try {
            talk.run();
        } catch (IOException | Flow.Broken e) {
            throw H5Exception.at(job.topology().describe(node) + " is lost or out of reach", e);
        }
    }
}
