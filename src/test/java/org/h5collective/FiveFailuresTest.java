package org.h5collective;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.h5collective.data.Data;
import org.h5collective.data.DatasetSpec;
import org.h5collective.model.Datatype;
import org.h5collective.model.Filter;
import org.h5collective.model.Selection;
import org.h5collective.rank.Collective;
import org.h5collective.support.Jobs;
import org.h5collective.support.Libhdf5;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Five ways in which parallel HDF5 crashes, refuses or hangs. */
class FiveFailuresTest {
    private Path path;

    @BeforeEach
    void choosePath(@TempDir Path folder) {
        path = folder.resolve("out.h5");
    }

    @Test
    void emptyRanksTakePartInAWriteToASharedCompressedChunk() {
        Jobs.run(
                4,
                rank -> rank.create(path, file -> {
                    int count = rank.number() % 2 * 50;
                    long start = rank.number() / 2 * 50L;
                    file.collective()
                            .declare(
                                    "/d",
                                    DatasetSpec.of(Datatype.FLOAT32, 100)
                                            .withChunks(100)
                                            .withFilters(Filter.SHUFFLE, Filter.gzip(6)))
                            .write("/d", Selection.range(start, count), Jobs.ramp(count, start))
                            .run();
                }));
        assertThat(Libhdf5.values(path, "/d")).isEqualTo(Jobs.ramp(100, 0));
    }

    @Test
    void someRanksOwnNoChunkAtAll() {
        Jobs.run(
                12,
                rank -> rank.create(path, file -> {
                    Collective step = file.collective()
                            .declare(
                                    "/d",
                                    DatasetSpec.of(Datatype.INT32, 6)
                                            .withChunks(4)
                                            .withFill(-1));
                    (rank.number() == 7 ? step.write("/d", Selection.range(3, 2), new int[] {1, 2}) : step).run();
                }));
        assertThat(Libhdf5.values(path, "/d")).containsExactly(-1, -1, -1, 1, 2, -1);
    }

    @Test
    void someRanksHaveZeroLengthMemoryInAContiguousWrite() {
        int[] starts = {0, 512, 512, 1536, 2048, 2048};
        Jobs.run(
                5,
                rank -> rank.create(path, file -> {
                    int count = starts[rank.number() + 1] - starts[rank.number()];
                    file.collective()
                            .declare("/d", DatasetSpec.of(Datatype.FLOAT64, 2048))
                            .write(
                                    "/d",
                                    Selection.range(starts[rank.number()], count),
                                    Jobs.ramp(count, starts[rank.number()]))
                            .run();
                }));
        assertThat(Libhdf5.values(path, "/d")).isEqualTo(Jobs.ramp(2048, 0));
    }

    @Test
    void ranksHoldDifferentNumbersOfBlocksAndMakeDifferentNumbersOfCalls() {
        int block = 100_000;
        Jobs.run(
                4,
                Jobs.settings("memory = 256 KiB, window = 64 KiB, stripe = 4 KiB"),
                null,
                rank -> rank.create(path, file -> {
                    file.collective()
                            .declare("/d", DatasetSpec.of(Datatype.FLOAT64, 14L * block))
                            .run();
                    int next = List.of(0, 0, 1, 5).get(rank.number());
                    for (int call = 0; call < rank.number(); call++) {
                        Collective step = file.collective();
                        for (int i = 0; i < rank.number(); i++, next++) {
                            step.write(
                                    "/d",
                                    Selection.range((long) next * block, block),
                                    Jobs.ramp(block, (long) next * block));
                        }
                        step.run();
                    }
                }));
        assertThat(Libhdf5.values(path, "/d")).isEqualTo(Jobs.ramp(14 * block, 0));
    }

    @Test
    void pointsOverFourRanksOneOfThemIdle() {
        long[][] points = {{1, 0}, {2, 3, 4}, {5}};
        Jobs.run(
                4,
                rank -> rank.create(path, file -> {
                    if (rank.number() < 3) {
                        long[] mine = points[rank.number()];
                        file.collective()
                                .declare("/d", DatasetSpec.of(6))
                                .write(
                                        "/d",
                                        Selection.points(1, mine),
                                        Arrays.stream(mine)
                                                .map(point -> 10 * point + 10)
                                                .toArray())
                                .run();
                    }
                }));
        assertThat(Libhdf5.values(path, "/d")).containsExactly(10, 20, 30, 40, 50, 60);
    }

    @Test
    void emptyRanksDoNotKnowTheDatatype() {
        Jobs.run(
                3,
                rank -> rank.create(path, file -> {
                    file.append("/d", Data.none());
                    file.append(
                            "/d",
                            rank.number() == 2
                                    ? Data.of(new short[] {7, 8})
                                    : rank.number() == 1 ? Data.of(new double[0]) : Data.none());
                }));
        try (Libhdf5 file = Libhdf5.read(path)) {
            assertThat(file.elementSize("/d")).isEqualTo(2);
            assertThat(file.values("/d")).containsExactly(7, 8);
        }
    }
}
