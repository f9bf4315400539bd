package org.h5collective.internal.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.h5collective.data.Schema;
import org.h5collective.internal.format.catalog.Allocator;
import org.h5collective.internal.format.catalog.Chunk;
import org.h5collective.internal.format.catalog.Dataset;
import org.h5collective.internal.protocol.Domain;
import org.h5collective.internal.protocol.Settings;
import org.h5collective.internal.tiling.Tiling;
import org.h5collective.model.Dims;

/** Knows where each tile of a file is: nowhere, in the file, or in a node's cache. It decides what becomes of them. */
public final class Contents {

    private final Settings settings;
    private final Allocator space;
    private final Windows windows;
    private final Reservation reservation = new Reservation();
    private final ChunkCache cache;
    private long rounds;

    /** @param cacheRoom the bytes that each node's chunk cache has left, shared by all files */
    public Contents(Settings settings, Allocator space, long[] cacheRoom) {
        this.settings = settings;
        this.space = space;
        this.windows = new Windows(settings, space);
        this.cache = new ChunkCache(cacheRoom);
    }

    public Tiling tiling(Schema schema) {
        return schema.chunks() == null
                ? Windows.tiling(schema, settings)
                : Tiling.chunked(schema.shape(), schema.chunks());
    }

    public Preparation prepare() {
        return new Preparation(windows, reservation, space);
    }

    /** Notes that another node redoes the work of a lost one. */
    public void moveCache(int from, int to) {
        cache.move(from, to);
    }

    /** Gives the caches' room back to other files. */
    public void close() {
        cache.all().forEach(cache::remove);
    }

    /** Tiles that aggregators handle side by side. No tile stands in it twice. */
    public final class Round {
        private final long number = ++rounds;
        private final List<TileWork> works = new ArrayList<>();
        private final IdentityHashMap<Domain.Target, Dataset> datasets = new IdentityHashMap<>();
        private final Map<Dataset, Domain.Target> flushed = new HashMap<>();
        private final BitSet full = new BitSet();
        private final int[] writers;

        public Round(BitSet writers) {
            this.writers = writers.stream().toArray();
        }

        public List<TileWork> works() {
            return works;
        }

        public Domain.Target target(Dataset dataset, String path, Domain.Purpose purpose, Tiling tiling) {
            Domain.Target target = new Domain.Target(path, purpose, dataset.schema(), tiling, dataset.data());
            datasets.put(target, dataset);
            return target;
        }

        /** Adds the tiles of a collective. */
        public void transfer(List<Planner.Tile> tiles) {
            if (!cache.isEmpty()) {
                tiles.forEach(this::pin);
            }
            for (Planner.Tile tile : tiles) {
                Domain.Target target = tile.target();
                boolean writing = target.purpose() == Domain.Purpose.WRITE;
                Domain.Fate fate = writing ? Domain.Fate.STORE : Domain.Fate.DISCARD;
                works.add(
                        target.schema().chunks() != null
                                ? chunk(tile, writing, fate)
                                : new TileWork(
                                        target,
                                        tile.number(),
                                        tile.node(),
                                        windows.base(requireNonNull(datasets.get(target)), tile.number(), writing),
                                        null,
                                        fate,
                                        0,
                                        tile.sources()));
            }
        }

        /** Drops the chunks outside a smaller shape, and adds those on its edge, whose outer parts must be reset. */
        public void trim(Dataset dataset, Dims shape) {
            Dims chunks = requireNonNull(dataset.schema().chunks());
            Domain.Target target = target(dataset, dataset.path(), Domain.Purpose.TRIM, Tiling.chunked(shape, chunks));
            Predicate<Dims> outside =
                    origin -> IntStream.range(0, shape.axes()).anyMatch(axis -> origin.get(axis) >= shape.get(axis));
            Predicate<Dims> cut = origin -> IntStream.range(0, shape.axes())
                    .anyMatch(axis -> origin.get(axis) + chunks.get(axis) > shape.get(axis));
            List<Chunk> stored = new ArrayList<>();
            dataset.forEachChunk(chunk -> {
                if (cut.test(chunk.origin())) {
                    stored.add(chunk);
                }
            });
            for (Chunk chunk : stored) {
                if (outside.test(chunk.origin())) {
                    dataset.remove(chunk);
                } else if (cache.get(new ChunkCache.Key(dataset, chunk.origin())) == null) {
                    works.add(new TileWork(
                            target,
                            target.tiling().tileAt(chunk.origin()),
                            anyWriter(),
                            Domain.Base.FILE,
                            chunk,
                            Domain.Fate.STORE,
                            0,
                            List.of()));
                }
            }
            for (ChunkCache.Entry entry : cache.all()) {
                Dims origin = entry.key.origin();
                if (entry.key.dataset() == dataset && outside.test(origin)) {
                    cache.remove(entry);
                    works.add(cached(target, 0, entry, Domain.Fate.DISCARD, List.of()));
                } else if (entry.key.dataset() == dataset && cut.test(origin)) {
                    works.add(cached(target, target.tiling().tileAt(origin), entry, Domain.Fate.KEEP, List.of()));
                }
            }
        }

        /** Adds all that must reach the file before a commit. */
        public void flush() {
            reservation.lapse();
            for (ChunkCache.Entry entry : cache.all()) {
                cache.remove(entry);
                evict(entry);
            }
            windows.finish((dataset, window) -> works.add(new TileWork(
                    flushed(dataset), window, anyWriter(), Domain.Base.FILL, null, Domain.Fate.STORE, 0, List.of())));
        }

        /** Enters the chunks that a domain has written in their indexes. */
        public void record(Domain domain, List<Domain.Stored> chunks) {
            for (Domain.Stored stored : chunks) {
                Domain.Task task = domain.tasks().get(stored.task());
                Domain.Target target = domain.targets().get(task.target());
                requireNonNull(datasets.get(target))
                        .put(new Chunk(target.tiling().origin(task.tile()), stored.address(), stored.size(), 0));
            }
        }

        /** Keeps a cached chunk from being evicted in the round that uses it. */
        private void pin(Planner.Tile tile) {
            ChunkCache.Entry entry = tile.target().schema().chunks() == null ? null : cache.get(key(tile));
            if (entry != null) {
                entry.round = number;
            }
        }

        private TileWork chunk(Planner.Tile tile, boolean writing, Domain.Fate otherwise) {
            Domain.Target target = tile.target();
            Schema schema = target.schema();
            ChunkCache.Key key = key(tile);
            ChunkCache.Entry entry = cache.isEmpty() ? null : cache.get(key);
            if (entry != null) {
                entry.filled += writing ? tile.elements() : 0;
                boolean whole = writing && entry.filled >= capacity(schema, key.origin());
                if (whole) {
                    cache.remove(entry);
                }
                return cached(
                        target, tile.number(), entry, whole ? Domain.Fate.STORE : Domain.Fate.KEEP, tile.sources());
            }
            // The memory of strings is not known here, so they are not cached.
            if (writing
                    && tile.elements() < capacity(schema, key.origin())
                    && !schema.type().variable()) {
                entry = cache.admit(
                        key,
                        tile.node(),
                        (long) target.tiling().elements() * schema.type().size(),
                        number,
                        full,
                        this::evict);
            }
            if (entry != null) {
                entry.filled = tile.elements();
                entry.round = number;
            }
            Chunk stored = key.dataset().chunk(key.origin());
            return new TileWork(
                    target,
                    tile.number(),
                    tile.node(),
                    stored == null ? Domain.Base.FILL : Domain.Base.FILE,
                    stored,
                    entry == null ? otherwise : Domain.Fate.KEEP,
                    entry == null ? 0 : entry.slot,
                    tile.sources());
        }

        private void evict(ChunkCache.Entry entry) {
            Domain.Target target = flushed(entry.key.dataset());
            works.add(cached(
                    target,
                    target.tiling().tileAt(entry.key.origin()),
                    entry,
                    entry.key.dataset().linked() ? Domain.Fate.STORE : Domain.Fate.DISCARD,
                    List.of()));
        }

        private Domain.Target flushed(Dataset dataset) {
            return flushed.computeIfAbsent(
                    dataset, unused -> target(dataset, dataset.path(), Domain.Purpose.WRITE, tiling(dataset.schema())));
        }

        private ChunkCache.Key key(Planner.Tile tile) {
            return new ChunkCache.Key(
                    requireNonNull(datasets.get(tile.target())),
                    tile.target().tiling().origin(tile.number()));
        }

        private int anyWriter() {
            return writers[works.size() % writers.length];
        }
    }

    private static TileWork cached(
            Domain.Target target, long tile, ChunkCache.Entry entry, Domain.Fate fate, List<Domain.Source> sources) {
        return new TileWork(target, tile, entry.node, Domain.Base.CACHE, null, fate, entry.slot, sources);
    }

    /** The elements that a chunk can be expected to get: along axis 0 a dataset may yet grow into it. */
    private static long capacity(Schema schema, Dims origin) {
        Dims chunks = requireNonNull(schema.chunks());
        long elements = 1;
        for (int axis = 0; axis < chunks.axes(); axis++) {
            long end = axis == 0 ? schema.maxShape().get(0) : schema.shape().get(axis);
            elements *= end == Dims.UNLIMITED ? chunks.get(axis) : Math.min(chunks.get(axis), end - origin.get(axis));
        }
        return elements;
    }
}
