package org.h5collective.internal.protocol;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.h5collective.internal.tiling.RunSink;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;

/** The open offers of all ranks of a node. Within a JVM this is the whole exchange: a piece is the caller's array. */
public final class Offers implements Exchange {
    private record Key(int rank, long request) {}

    private final Map<Key, Offer> open = new ConcurrentHashMap<>();

    public void add(int rank, long request, Offer offer) {
        open.put(new Key(rank, request), offer);
    }

    public void remove(int rank, long request) {
        open.remove(new Key(rank, request));
    }

    public Offer of(Domain.Source source) {
        Offer offer = open.get(new Key(source.rank(), source.request()));
        if (offer == null) {
            throw new H5Exception("the collective has ended");
        }
        return offer;
    }

    @Override
    public Pieces open(Domain domain) {
        return new Pieces() {
            @Override
            public void visit(Domain.Task task, Domain.Source source, RunSink sink) {
                Domain.Target target = domain.targets().get(task.target());
                of(source).visit(source, target.schema().type(), target.tiling(), task.tile(), sink);
            }

            @Override
            public @Nullable Consumer<ByteBuffer> stored(Domain.Task task) {
                return task.sources().size() != 1
                        ? null
                        : of(task.sources().get(0))
                                .stored(task.sources().get(0), domain.targets().get(task.target()), task.tile());
            }
        };
    }
}
