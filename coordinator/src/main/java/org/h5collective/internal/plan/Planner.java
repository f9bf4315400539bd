package org.h5collective.internal.plan;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.h5collective.internal.protocol.Domain;
import org.h5collective.internal.protocol.Topology;
import org.h5collective.internal.tiling.Footprint;
import org.h5collective.internal.tiling.Groups;
import org.h5collective.internal.tiling.Touches;
import org.h5collective.model.Overlap;

/** File-domain partitioning, as pure functions. Their cost follows the tiles touched, never the elements. */
public final class Planner {
    /** Less than this is not worth another thread or node. */
    private static final long SMALLEST_SHARE = 256 << 10;

    private static final int DOMAINS_PER_AGGREGATOR = 4;
    private static final int MAX_PIECES = 4096;

    /** The tiles that one claim touches. */
    public record Piece(Domain.Source source, Footprint footprint) {}

    /** All pieces of one dataset, in rank order. */
    public record Demand(Domain.Target target, List<Piece> pieces) {
        public long bytes() {
            long elements = 0;
            for (Piece piece : pieces) {
                for (long count : piece.footprint.elements()) {
                    elements += count;
                }
            }
            return elements * target.schema().type().size();
        }
    }

    /** A touched tile with the node that should handle it. {@code elements} counts overlaps twice. */
    public record Tile(Domain.Target target, long number, int node, long elements, List<Domain.Source> sources) {}

    /** A domain, for any aggregator of a node. */
    public record Assignment(int node, Domain domain) {}

    private Planner() {}

    /**
     * Gives each touched tile to the node that holds most of it. Filter work is costlier than the exchange, so there
     * no node takes more than its share.
     *
     * @param writers the nodes that can reach the file
     */
    public static List<Tile> tiles(List<Demand> demands, Topology topology, BitSet writers) {
        long filtered = 0;
        long all = 0;
        for (Demand demand : demands) {
            long bytes = demand.bytes();
            all += bytes;
            filtered += demand.target.schema().filters().isEmpty() ? 0 : bytes;
        }
        Loads loads = new Loads(topology, writers, filtered, all <= SMALLEST_SHARE);
        List<Tile> tiles = new ArrayList<>();
        for (Demand demand : demands) {
            if (demand.target.tiling().tiles() == 1) {
                tiles.add(onlyTile(demand, loads));
            } else {
                addTiles(demand, loads, tiles);
            }
        }
        return tiles;
    }

    /** A dataset that is one tile needs no sorting, which counts where there are thousands. */
    private static Tile onlyTile(Demand demand, Loads loads) {
        List<Domain.Source> sources = new ArrayList<>(demand.pieces.size());
        for (Piece piece : demand.pieces) {
            for (long elements : piece.footprint.elements()) {
                sources.add(piece.source);
                loads.holds(piece.source.rank(), elements);
            }
        }
        return loads.assign(demand.target, 0, sources);
    }

    private static void addTiles(Demand demand, Loads loads, List<Tile> tiles) {
        Touches touches = new Touches();
        List<List<Domain.Source>> alone = new ArrayList<>();
        for (Piece piece : demand.pieces) {
            piece.footprint.forEach((tile, elements) -> touches.add(tile, elements, alone.size()));
            alone.add(List.of(piece.source));
        }
        Groups groups = touches.byTile();
        for (int group = 0; group < groups.tiles().length; group++) {
            int from = groups.starts()[group];
            Domain.Source[] sources = new Domain.Source[groups.starts()[group + 1] - from];
            for (int i = 0; i < sources.length; i++) {
                int touch = groups.order()[from + i];
                sources[i] = demand.pieces.get(touches.owner(touch)).source;
                loads.holds(sources[i].rank(), touches.elements(touch));
            }
            tiles.add(loads.assign(
                    demand.target,
                    groups.tiles()[group],
                    sources.length == 1 ? alone.get(touches.owner(groups.order()[from])) : List.of(sources)));
        }
    }

    /**
     * Packs each node's tiles, in order, into domains of at most a window, and enough of them to keep all aggregators busy. With
     * {@code overlapped}, other rounds see to that, and fewer writes wait less for each other.
     */
    @SuppressWarnings("ReferenceEquality")
    public static List<Assignment> domains(
            List<TileWork> tiles, Overlap overlap, Topology topology, int window, boolean overlapped) {
        Map<Integer, List<TileWork>> byNode = new TreeMap<>();
        tiles.forEach(work ->
                byNode.computeIfAbsent(work.node(), node -> new ArrayList<>()).add(work));
        List<Assignment> domains = new ArrayList<>();
        byNode.forEach((node, works) -> {
            long total = works.stream().mapToLong(TileWork::bytes).sum();
            boolean filters = works.stream()
                    .anyMatch(work -> !work.target().schema().filters().isEmpty() && work.fate() != Domain.Fate.KEEP);
            long limit = overlapped
                    ? window
                    : Math.min(
                            window,
                            Math.max(
                                    filters ? SMALLEST_SHARE : 4 * SMALLEST_SHARE,
                                    total
                                            / DOMAINS_PER_AGGREGATOR
                                            / topology.host(node).aggregators()));
            for (int next = 0; next < works.size(); ) {
                List<Domain.Target> targets = new ArrayList<>();
                List<Domain.Task> tasks = new ArrayList<>();
                long bytes = 0;
                int pieces = 0;
                Domain.Target last = null;
                for (;
                        next < works.size()
                                && (tasks.isEmpty()
                                        || (bytes + works.get(next).bytes() <= limit
                                                && pieces < MAX_PIECES
                                                && together(works.get(next - 1), works.get(next))));
                        next++) {
                    TileWork work = works.get(next);
                    if (work.target() != last) {
                        targets.add(work.target());
                    }
                    last = work.target();
                    tasks.add(work.task(targets.size() - 1));
                    bytes += work.bytes();
                    pieces += Math.max(1, work.sources().size());
                }
                domains.add(new Assignment(node, new Domain(overlap, targets, tasks)));
            }
        });
        return domains;
    }

    /** Values flow one way within a domain. */
    private static boolean together(TileWork one, TileWork other) {
        return (one.target().purpose() == Domain.Purpose.READ)
                == (other.target().purpose() == Domain.Purpose.READ);
    }
}
