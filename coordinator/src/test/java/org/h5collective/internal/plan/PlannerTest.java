package org.h5collective.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.h5collective.data.Schema;
import org.h5collective.data.Value;
import org.h5collective.internal.protocol.Domain;
import org.h5collective.internal.protocol.Topology;
import org.h5collective.internal.tiling.Footprint;
import org.h5collective.internal.tiling.Tiling;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.Filter;
import org.h5collective.model.Overlap;

class PlannerTest {
    private static final int TILE = 1 << 16;

    @Property(seed = "1", tries = 200)
    void everyTouchedTileIsInOneDomainOfAWriterWithinTheWindow(@ForAll long seed, @ForAll boolean filtered) {
        SplittableRandom random = new SplittableRandom(seed);
        Topology topology = new Topology(IntStream.range(0, 3)
                .mapToObj(node -> Topology.Host.of(node, "host", 2, random.nextInt(1, 4)))
                .toList());
        BitSet writers = BitSet.valueOf(new long[] {random.nextInt(1, 8)});
        Dims shape = Dims.of(100L * TILE);
        Schema schema = new Schema(
                Datatype.INT8,
                shape,
                shape,
                Dims.of(TILE),
                filtered ? List.of(Filter.LZ4) : List.of(),
                Value.zero(Datatype.INT8));
        Domain.Target target =
                new Domain.Target("/d", Domain.Purpose.WRITE, schema, Tiling.chunked(shape, Dims.of(TILE)), 0);
        Map<Long, List<Integer>> expected = new TreeMap<>();
        List<Planner.Piece> pieces = IntStream.range(0, 6)
                .mapToObj(rank -> {
                    long[] tiles = random.longs(random.nextInt(60), 0, 100)
                            .distinct()
                            .sorted()
                            .toArray();
                    Arrays.stream(tiles)
                            .forEach(tile -> expected.computeIfAbsent(tile, unused -> new ArrayList<>())
                                    .add(rank));
                    return new Planner.Piece(
                            new Domain.Source(rank, 0, 0, 0),
                            new Footprint(
                                    tiles, random.longs(tiles.length, 1, TILE).toArray()));
                })
                .toList();
        List<TileWork> works = Planner.tiles(List.of(new Planner.Demand(target, pieces)), topology, writers).stream()
                .map(tile -> new TileWork(
                        target,
                        tile.number(),
                        tile.node(),
                        Domain.Base.FILL,
                        null,
                        Domain.Fate.STORE,
                        0,
                        tile.sources()))
                .toList();
        List<Planner.Assignment> plan =
                Planner.domains(works, Overlap.MUST_AGREE, topology, 3 * TILE, random.nextBoolean());
        assertThat(plan)
                .allMatch(assignment -> writers.get(assignment.node())
                        && assignment.domain().tasks().size() <= 3);
        assertThat(plan.stream()
                        .flatMap(assignment -> assignment.domain().tasks().stream())
                        .collect(Collectors.toMap(
                                Domain.Task::tile,
                                task -> task.sources().stream()
                                        .map(Domain.Source::rank)
                                        .toList())))
                .isEqualTo(expected);
    }
}
