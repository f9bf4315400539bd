package org.h5collective.benchmarks;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.h5collective.data.Schema;
import org.h5collective.data.Value;
import org.h5collective.internal.format.filter.Pipeline;
import org.h5collective.internal.memory.Direction;
import org.h5collective.internal.memory.Flat;
import org.h5collective.internal.memory.Memory;
import org.h5collective.internal.tiling.Analysis;
import org.h5collective.internal.tiling.Block;
import org.h5collective.internal.tiling.Footprint;
import org.h5collective.internal.tiling.Placement;
import org.h5collective.internal.tiling.Tiling;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.Filter;
import org.h5collective.model.Selection;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The inner loops, each on a window of 4 MiB. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(1)
public class Kernels {
    private static final int COUNT = 1 << 20;
    private static final Dims SHAPE = Dims.of(COUNT);

    private final Flat values = Flat.allocate(Datatype.FLOAT32, COUNT);
    private final ByteBuffer window = ByteBuffer.allocateDirect(4 * COUNT);
    private final ByteBuffer output = ByteBuffer.allocateDirect(4 * COUNT);
    private final Flat tile = new Flat(Datatype.FLOAT32, Memory.of(window));
    private final int[] positions =
            new SplittableRandom(1).ints(COUNT, 0, COUNT).toArray();
    private final int[] inOrder = IntStream.range(0, COUNT).toArray();
    private final Selection points =
            Selection.points(1, Arrays.stream(positions).asLongStream().toArray());
    private final Schema shuffled =
            new Schema(Datatype.FLOAT32, SHAPE, SHAPE, SHAPE, List.of(Filter.SHUFFLE), Value.zero(Datatype.FLOAT32));
    private final Pipeline pipeline = new Pipeline();

    @Benchmark
    public void gatherRunsOf64Bytes() {
        values.move(Direction.GATHER, 0, 16, 16, COUNT / 32, tile, 0, 32);
    }

    @Benchmark
    public void gatherPoints() {
        values.move(Direction.GATHER, inOrder, tile, positions, 0, COUNT);
    }

    @Benchmark
    public void shuffle() {
        pipeline.encode(shuffled, window.clear(), output.clear(), output, output);
    }

    @Benchmark
    public void unshuffle() {
        pipeline.decode(shuffled, 0, window.clear(), output.clear(), output);
    }

    @Benchmark
    public Placement sortPointsByTile() {
        return new Analysis().place(List.of(new Block(points, COUNT)), Tiling.windows(SHAPE, COUNT / 16), 0);
    }

    @Benchmark
    public Footprint findChunksOfABox() {
        return new Analysis()
                .place(
                        List.of(new Block(Selection.all(), 1L << 30)),
                        Tiling.chunked(Dims.of(1024, 1024, 1024), Dims.of(32, 32, 32)),
                        0)
                .footprint();
    }
}
