package org.h5collective;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import io.jhdf.HdfFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.h5collective.data.Data;
import org.h5collective.data.DatasetSpec;
import org.h5collective.data.Length;
import org.h5collective.data.Value;
import org.h5collective.examples.Heat;
import org.h5collective.model.Access;
import org.h5collective.model.Datatype;
import org.h5collective.model.Filter;
import org.h5collective.model.Selection;
import org.h5collective.rank.Collective;
import org.h5collective.rank.Outcome;
import org.h5collective.support.Jobs;
import org.h5collective.support.Libhdf5;
import org.h5collective.support.SimulatedDisk;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FeaturesTest {
    enum Phase {
        SOLID,
        LIQUID
    }

    record Cell(
            int id,
            Phase phase,
            String label,
            @Length(3) float[] position,
            @Length(4) String code,
            boolean alive) {}

    @TempDir
    Path folder;

    private Path path() {
        return folder.resolve("out.h5");
    }

    @Test
    void appendsTellEachRankItsOffset() {
        Jobs.run(
                4,
                rank -> rank.create(path(), file -> {
                    long offset = List.of(0, 0, 1, 3).get(rank.number());
                    assertThat(file.append("/a", Jobs.ramp(rank.number(), offset)))
                            .isEqualTo(offset);
                    assertThat(file.append("/a", Jobs.ramp(rank.number(), 6 + offset)))
                            .isEqualTo(6 + offset);
                    assertThat(file.join("/j", Jobs.ramp(rank.number(), offset)))
                            .isEqualTo(offset);
                    assertThat(file.describe("/j").dataset().chunks()).isNull();
                }));
        assertThat(Libhdf5.values(path(), "/a")).isEqualTo(Jobs.ramp(12, 0));
        assertThat(Libhdf5.values(path(), "/j")).isEqualTo(Jobs.ramp(6, 0));
    }

    @Test
    void stringsAndRecordsSurviveRewritesAndReopening() {
        Cell cell = new Cell(7, Phase.LIQUID, "Zelle ü", new float[] {1, 2, 3}, "ab", true);
        Jobs.run(
                2,
                rank -> rank.create(
                        path(),
                        file -> file.collective()
                                .join("/plain", new String[] {"a" + rank.number(), ""})
                                .append("/growing", new String[] {"温" + rank.number()})
                                .append("/cells", Data.of(rank.number() == 0 ? new Cell[0] : new Cell[] {cell}))
                                .attribute("/cells", "first", Value.of(Data.of(new Cell[] {cell})))
                                .run()));
        Jobs.run(
                1,
                rank -> rank.update(path(), file -> {
                    file.collective()
                            .write("/plain", Selection.range(1, 1), new String[] {"x".repeat(100_000)})
                            .append("/growing", new String[] {"more"})
                            .run();
                    Cell[] found = new Cell[1];
                    file.read("/cells", Selection.all(), Data.of(found));
                    assertThat(found[0]).usingRecursiveComparison().isEqualTo(cell);
                    file.describe("/cells").attribute("first").copyTo(Data.of(found));
                    assertThat(found[0].label()).isEqualTo("Zelle ü");
                }));
        try (Libhdf5 file = Libhdf5.read(path())) {
            assertThat(file.strings("/plain")).containsExactly("a0", "x".repeat(100_000), "a1", "");
            assertThat(file.strings("/growing")).containsExactly("温0", "温1", "more");
            assertThat(file.field("/cells", "id")).containsExactly(7);
        }
    }

    @Test
    void halfFloatsComplexNumbersAndBuffersKeepTheirValues() {
        ByteBuffer bigEndian = ByteBuffer.allocateDirect(12)
                .putInt(1)
                .putInt(2)
                .putInt(3)
                .flip()
                .position(4);
        Jobs.run(
                1,
                rank -> rank.create(
                        path(),
                        file -> file.collective()
                                .declare("/half", DatasetSpec.of(Datatype.FLOAT16, 3))
                                .write("/half", Selection.all(), new double[] {0.1, 65504, 6e-8})
                                .join(
                                        "/complex",
                                        Data.of(new double[] {1, 2, 3, 4}).as(Datatype.COMPLEX128))
                                .join("/buffer", Data.of(bigEndian, Datatype.INT32))
                                .join("/unsigned", Data.of(new byte[] {-1}).as(Datatype.UINT8))
                                .run()));
        try (Libhdf5 file = Libhdf5.read(path())) {
            assertThat(file.values("/half")).containsExactly(0.0999755859375, 65504, 0x1p-24);
            assertThat(file.field("/complex", "i")).containsExactly(2, 4);
            assertThat(file.values("/buffer")).containsExactly(2, 3);
            assertThat(file.values("/unsigned")).containsExactly(255);
        }
    }

    /** The tests' libhdf5 has no plugins, so jHDF decodes lz4, and zstd's own library decodes the chunk that jHDF finds. */
    @Test
    void pluginFiltersWriteWhatOtherReadersDecode() {
        double[] values = Jobs.ramp(5000, 0);
        Jobs.run(
                1,
                rank -> rank.create(
                        path(),
                        file -> file.collective()
                                .declare(
                                        "/lz4",
                                        DatasetSpec.of(5000).withChunks(999).withFilters(Filter.SHUFFLE, Filter.LZ4))
                                .declare(
                                        "/zstd",
                                        DatasetSpec.of(5000).withChunks(5000).withFilters(Filter.zstd(3)))
                                .write("/lz4", Selection.all(), values)
                                .write("/zstd", Selection.all(), values)
                                .run()));
        try (HdfFile file = new HdfFile(path())) {
            assertThat(file.getDatasetByPath("/lz4").getData()).isEqualTo(values);
            ByteBuffer chunk = ((io.jhdf.api.dataset.ChunkedDataset) file.getDatasetByPath("/zstd"))
                    .getRawChunkBuffer(new int[] {0});
            byte[] frame = new byte[chunk.remaining()];
            chunk.get(frame);
            assertThat(ByteBuffer.wrap(Zstd.decompress(frame))
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .asDoubleBuffer())
                    .isEqualTo(DoubleBuffer.wrap(values));
        }
    }

    @Test
    void aDamagedChunkFailsItsChecksumAndNothingElse() throws IOException {
        Jobs.run(
                1,
                rank -> rank.create(
                        path(),
                        file -> file.collective()
                                .declare(
                                        "/d",
                                        DatasetSpec.of(2000).withChunks(1000).withFilters(Filter.FLETCHER32))
                                .write("/d", Selection.all(), Jobs.ramp(2000, 0))
                                .run()));
        byte[] bytes = Files.readAllBytes(path());
        bytes[1000] ^= 1;
        Files.write(path(), bytes);
        Jobs.run(
                2,
                rank -> rank.read(path(), file -> {
                    assertThatThrownBy(() -> file.read("/d", Selection.all(), new double[2000]))
                            .hasMessageContaining("/d at [0]: the chunk is damaged");
                    file.read("/d", Selection.range(1000, 1000), new double[1000]);
                }));
    }

    @Test
    void aRankWritesAndReadsAloneWhileTheOtherIsBusy() {
        CountDownLatch done = new CountDownLatch(1);
        Jobs.run(
                2,
                rank -> rank.create(path(), file -> {
                    if (rank.number() == 1) {
                        done.await();
                    }
                    double[] found = new double[3];
                    file.independent()
                            .declare("/d", DatasetSpec.of(Datatype.FLOAT64, 6).withFilters(Filter.gzip(1)))
                            .write("/d", Selection.range(3L * rank.number(), 3), Jobs.ramp(3, 3L * rank.number()))
                            .run();
                    file.independent().read("/d", Selection.range(0, 3), found).run();
                    assertThat(found).containsExactly(0, 1, 2);
                    done.countDown();
                }));
        assertThat(Libhdf5.values(path(), "/d")).isEqualTo(Jobs.ramp(6, 0));
    }

    @Test
    void thousandsOfCommitsIntoOneChunkLeaveASmallFileAcrossReopenings() throws IOException {
        for (int round = 0; round < 20; round++) {
            int first = 100 * round;
            Jobs.run(
                    1,
                    rank -> rank.open(path(), first == 0 ? Access.CREATE : Access.UPDATE, file -> {
                        for (int step = first; step < first + 100; step++) {
                            file.collective()
                                    .declare(
                                            "/d",
                                            DatasetSpec.of(Datatype.INT32, 0)
                                                    .appendable()
                                                    .withChunks(4096)
                                                    .withFilters(Filter.SHUFFLE, Filter.gzip(4)))
                                    .append("/d", new int[] {step})
                                    .attribute("/", "last", "step " + step)
                                    .run();
                            file.commit();
                        }
                    }));
        }
        assertThat(Libhdf5.values(path(), "/d")).isEqualTo(Jobs.ramp(2000, 0));
        assertThat(Files.size(path())).isLessThan(32_768);
    }

    @Test
    void aCommitWritesWhatChangedAndAHugeDatasetCostsNothing() {
        SimulatedDisk disk = new SimulatedDisk(0);
        Jobs.run(
                1,
                Jobs.settings(""),
                disk,
                rank -> rank.create(path(), file -> {
                    Collective many = file.collective()
                            .declare(
                                    "/d",
                                    DatasetSpec.of(Datatype.INT8, 1L << 55).withChunks(1))
                            .write("/d", Selection.range(0, 20_000), new byte[20_000]);
                    IntStream.range(0, 5000).forEach(i -> many.group("/g" + i));
                    many.run();
                    file.commit();
                    int before = disk.journal.size();
                    file.write("/d", Selection.range(10_000, 1), new byte[1]);
                    file.commit();
                    assertThat(disk.journal.stream()
                                    .skip(before)
                                    .filter(event -> event.bytes() != null)
                                    .mapToInt(event -> event.bytes().length)
                                    .sum())
                            .isLessThan(12_000);
                }));
    }

    @Test
    void dimensionsStayAttachedThroughAppendsAndALateCoordinate() {
        Jobs.run(
                1,
                rank -> rank.create(
                        path(),
                        file -> file.collective()
                                .declare(
                                        "/run/t",
                                        DatasetSpec.of(Datatype.INT32, 0, 2)
                                                .appendable()
                                                .withDimensions("time", "x"))
                                .declare(
                                        "/time",
                                        DatasetSpec.of(Datatype.INT32, 0)
                                                .appendable()
                                                .withDimensions("time"))
                                .link("/latest", "/run/t")
                                .run()));
        Jobs.run(
                1,
                rank -> rank.update(path(), file -> {
                    file.collective()
                            .append("/latest", new int[] {1, 2})
                            .append("/time", new int[] {5})
                            .write("/run/x", Selection.all(), new int[] {8, 9})
                            .run();
                    assertThat(file.describe("/run/t").dimensions()).containsExactly("time", "x");
                    assertThatThrownBy(file.collective()
                                    .declare("/run/u", DatasetSpec.of(3).withDimensions("x"))::run)
                            .hasMessageContaining("/run/x has the fixed length 2");
                }));
        try (Libhdf5 file = Libhdf5.read(path())) {
            assertThat(file.attached("/run/t", 0, "/time") && file.attached("/run/t", 1, "/run/x"))
                    .isTrue();
            assertThat(file.values("/latest")).containsExactly(1, 2);
            assertThat(file.values("/run/x")).containsExactly(8, 9);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void filesOfLibhdf5AreReadAndUpdatedWithEveryChunkIndex(boolean latest) {
        long[][] maxShapes = {{30, 40}, {60, 50}, {-1, 40}, {30, -1}, {-1, -1}};
        double[] values = Jobs.ramp(1200, 0);
        try (Libhdf5 file = Libhdf5.create(path(), latest)) {
            for (int i = 0; i < 20; i++) {
                file.create(
                        "/g/d" + i,
                        new long[] {30, 40},
                        maxShapes[i % 5],
                        i < 5 ? new long[] {30, 40} : i < 10 ? new long[] {1, 1} : new long[] {7, 9});
                file.write("/g/d" + i, values);
            }
        }
        for (Access access : List.of(Access.READ, Access.UPDATE, Access.UPDATE)) {
            Jobs.run(
                    2,
                    rank -> rank.open(path(), access, file -> {
                        for (String name : file.describe("/g").children()) {
                            double[] half = new double[600];
                            file.read(
                                    "/g/" + name,
                                    Selection.box(new long[] {15L * rank.number(), 0}, new long[] {15, 40}),
                                    half);
                            assertThat(half).isEqualTo(Jobs.ramp(600, 600L * rank.number()));
                            if (access == Access.UPDATE) {
                                file.write("/g/" + name, Selection.points(2, 0, 5), new int[] {5});
                            }
                        }
                    }));
        }
        IntStream.range(0, 20)
                .forEach(i -> assertThat(Libhdf5.values(path(), "/g/d" + i)).isEqualTo(values));
    }

    @Test
    void theHeatSolverReachesTheSameResultWhenRestartedOnOtherRanks() {
        String whole = folder.resolve("whole.h5").toString();
        Heat.main(new String[] {whole, "4", "60"});
        Heat.main(new String[] {path().toString(), "3", "35"});
        Heat.main(new String[] {path().toString(), "7", "60"});
        try (Libhdf5 one = Libhdf5.read(Path.of(whole));
                Libhdf5 other = Libhdf5.read(path())) {
            assertThat(other.values("/time")).containsExactly(10, 20, 30, 40, 50, 60);
            assertThat(other.values("/temperature")).isEqualTo(one.values("/temperature"));
            assertThat(Arrays.stream(one.values("/temperature")).max().orElseThrow())
                    .isGreaterThan(50);
            assertThat(other.field("/particles/60", "column"))
                    .hasSize(12)
                    .isEqualTo(one.field("/particles/60", "column"));
        }
    }

    @Test
    void aGuessedTypeGivesWayWithoutLosingValuesShapesOrDimensions() {
        Jobs.run(
                1,
                rank -> rank.create(path(), file -> {
                    file.collective()
                            .declare("/step/x", DatasetSpec.of(4))
                            .link("/latest", "/step")
                            .write("/latest/x", Selection.range(0, 2), new double[] {1, 2})
                            .append("/grown", new double[0])
                            .declare("/v", DatasetSpec.of(0).withDimensions("n"))
                            .declare("/nan", DatasetSpec.of(1).withFill(Double.NaN))
                            .write("/nan", Selection.none(), new int[0])
                            .run();
                    file.collective().resize("/grown", 3).run();
                    file.commit();
                    assertThat(file.collective()
                                    .write("/step/x", Selection.range(2, 2), new int[] {3, 4})
                                    .append("/grown", new int[] {7})
                                    .join("/v", new int[3])
                                    .run()
                                    .offset("/grown"))
                            .isEqualTo(3);
                }));
        try (Libhdf5 file = Libhdf5.read(path())) {
            assertThat(file.values("/step/x")).containsExactly(1, 2, 3, 4);
            assertThat(file.values("/grown")).containsExactly(0, 0, 0, 7);
            assertThat(file.values("/nan")[0]).isNaN();
            assertThat(file.shape("/n")).containsExactly(3);
            assertThat(file.attached("/v", 0, "/n")).isTrue();
        }
    }

    @Test
    void deletingACycleOfLinksKeepsWhatHasAnotherName() {
        Jobs.run(
                1,
                rank -> rank.create(path(), file -> {
                    file.collective()
                            .append("/g/x", new int[] {1})
                            .append("/g/y", new int[] {2})
                            .hardLink("/g/self", "/g")
                            .hardLink("/y", "/g/y")
                            .run();
                    file.collective().delete("/g").run();
                }));
        Jobs.run(1, rank -> rank.update(path(), file -> file.append("/y", new int[] {3})));
        assertThat(Libhdf5.values(path(), "/y")).containsExactly(2, 3);
    }

    @Test
    void queuedCollectivesGiveTheSameFileAndOffsetsAsOneAtATime() {
        Jobs.seeds(10, seed -> {
            Jobs.run(
                    3,
                    Jobs.tiny(new SplittableRandom(seed)),
                    null,
                    rank -> rank.replace(path(), file -> {
                        List<CompletionStage<Outcome>> stages = IntStream.range(0, 100)
                                .mapToObj(step -> {
                                    Collective next = file.collective()
                                            .declare(
                                                    "/log",
                                                    DatasetSpec.of(0, 2)
                                                            .appendable()
                                                            .withChunks(7, 1))
                                            .append("/log", Jobs.ramp(2, 6L * step + 2L * rank.number()))
                                            .join("/s" + step, new int[] {step});
                                    return (step % 10 == 9
                                                    ? next.write("/last", Selection.all(), new int[] {step})
                                                    : next)
                                            .runAsync();
                                })
                                .toList();
                        IntStream.range(0, 100)
                                .forEach(step -> assertThat(stages.get(step)
                                                .toCompletableFuture()
                                                .join()
                                                .offset("/log"))
                                        .isEqualTo(3L * step + rank.number()));
                    }));
            assertThat(Libhdf5.values(path(), "/log")).isEqualTo(Jobs.ramp(600, 0));
            assertThat(Libhdf5.values(path(), "/s57")).containsExactly(57, 57, 57);
            assertThat(Libhdf5.values(path(), "/last")).containsExactly(99);
        });
    }
}
