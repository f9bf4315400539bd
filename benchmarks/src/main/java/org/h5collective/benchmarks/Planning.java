package org.h5collective.benchmarks;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.ConfigFactory;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.h5collective.data.DatasetSpec;
import org.h5collective.internal.format.catalog.Catalog;
import org.h5collective.internal.plan.Contents;
import org.h5collective.internal.plan.Planner;
import org.h5collective.internal.protocol.Change;
import org.h5collective.internal.protocol.Claim;
import org.h5collective.internal.protocol.Domain;
import org.h5collective.internal.protocol.Request;
import org.h5collective.internal.protocol.Settings;
import org.h5collective.internal.protocol.Topology;
import org.h5collective.internal.settle.Guesses;
import org.h5collective.internal.settle.Settlement;
import org.h5collective.internal.tiling.Analysis;
import org.h5collective.internal.tiling.Block;
import org.h5collective.internal.tiling.Tiling;
import org.h5collective.model.Datatype;
import org.h5collective.model.Filter;
import org.h5collective.model.Overlap;
import org.h5collective.model.Selection;

/** Times the coordinator's work on one collective of many ranks, each with a tile of a compressed grid. */
public final class Planning {
    private static final int RANKS = 100_000;
    private static final int ACROSS = 400;
    private static final int TILE = 100;

    private Planning() {}

    public static void main(String[] arguments) {
        Topology topology = new Topology(IntStream.range(0, RANKS / 100)
                .mapToObj(node -> Topology.Host.of(node, "host", 100, 8))
                .toList());
        Settings settings = Settings.of(ConfigFactory.load().getConfig("h5collective"));
        Change grid = new Change.Declare(
                "/d",
                DatasetSpec.of(Datatype.FLOAT64, (long) RANKS / ACROSS * TILE, (long) ACROSS * TILE)
                        .withChunks(128, 128)
                        .withFilters(Filter.gzip(4)));
        List<Request.Transfer> requests = IntStream.range(0, RANKS)
                .mapToObj(rank -> new Request.Transfer(
                        List.of(grid),
                        List.of(new Claim(
                                "/d",
                                false,
                                List.of(Datatype.FLOAT64),
                                TILE * TILE,
                                null,
                                null,
                                List.of(new Block(
                                        Selection.box(
                                                new long[] {(long) rank / ACROSS * TILE, (long) rank % ACROSS * TILE},
                                                new long[] {TILE, TILE}),
                                        TILE * TILE)))),
                        Overlap.MUST_AGREE,
                        false,
                        null))
                .toList();
        for (int run = 0; run < 4; run++) {
            long start = System.nanoTime();
            int domains = plan(requests, topology, settings).size();
            System.out.printf(
                    Locale.ROOT, "%d ranks, %d domains: %.3f s%n", RANKS, domains, (System.nanoTime() - start) / 1e9);
        }
    }

    private static List<Planner.Assignment> plan(
            List<Request.Transfer> requests, Topology topology, Settings settings) {
        Catalog catalog = Catalog.empty();
        Settlement settlement = new Settlement(catalog, new Guesses());
        IntStream.range(0, RANKS).forEach(rank -> settlement.add(rank, 0, requests.get(rank)));
        Settlement.Use use = settlement.apply().get(0);
        Contents contents = new Contents(settings, catalog.space(), new long[topology.nodes()]);
        Tiling tiling = contents.tiling(use.dataset().schema());
        Analysis analysis = new Analysis();
        List<Planner.Piece> pieces = use.shares().stream()
                .map(share -> new Planner.Piece(
                        share.source(),
                        analysis.place(requireNonNull(share.claim().blocks()), tiling, 0)
                                .footprint()))
                .toList();
        BitSet writers = new BitSet();
        writers.set(0, topology.nodes());
        Contents.Round round = contents.new Round(writers);
        round.transfer(Planner.tiles(
                List.of(new Planner.Demand(round.target(use.dataset(), "/d", Domain.Purpose.WRITE, tiling), pieces)),
                topology,
                writers));
        return Planner.domains(round.works(), Overlap.MUST_AGREE, topology, settings.window());
    }
}
