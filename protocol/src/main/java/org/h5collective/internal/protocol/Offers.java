package org.h5collective.internal.protocol;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.h5collective.model.H5Exception;

/** The open offers of all ranks of a node. Within a JVM this is the whole exchange: a piece is the caller's array. */
public final class Offers implements Exchange {
    private record Key(int rank, long request) {}

    private final Map<Key, Offer> open = new ConcurrentHashMap<>();

    public void add(int rank, long request, Offer offer) { open.put(new Key(rank, request), offer); }

    public void remove(int rank, long request) { open.remove(new Key(rank, request)); }

    public Offer of(Domain.Source source) {
        Offer offer = open.get(new Key(source.rank(), source.request()));
        if (offer == null) { throw new H5Exception("the collective has ended"); }
        return offer;
    }

    @Override
    public Pieces open(Domain domain) {
        return (task, source, sink) -> {
            Domain.Target target = domain.targets().get(task.target());
            of(source).visit(source, target.schema().type(), target.tiling(), task.tile(), sink);
        };
    }
}
