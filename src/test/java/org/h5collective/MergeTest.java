package org.h5collective;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.h5collective.data.Data;
import org.h5collective.data.DatasetSpec;
import org.h5collective.data.Value;
import org.h5collective.model.Selection;
import org.h5collective.rank.Collective;
import org.h5collective.support.Jobs;
import org.h5collective.support.Libhdf5;
import org.h5collective.support.NpyFiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MergeTest {
    @TempDir
    Path folder;

    private Path out() {
        return folder.resolve("out.h5");
    }

    private Path part(String name, Consumer<Collective> content) {
        Jobs.run(
                1,
                rank -> rank.create(folder.resolve(name), file -> {
                    Collective all = file.collective();
                    content.accept(all);
                    all.run();
                }));
        return folder.resolve(name);
    }

    private Jobs.Result merge(Object... arguments) {
        return Jobs.command(Stream.concat(Stream.of("merge", "-o", out()), Arrays.stream(arguments))
                .toArray());
    }

    @Test
    void inputsJoinInNaturalOrderAndMayLackADataset() {
        Path ten = part(
                "s.10.h5",
                all -> all.join("/x", new int[] {3})
                        .join("/late", new String[] {"b"})
                        .join("/none", new int[0]));
        Path two = part(
                "s.2.h5",
                all -> all.join("/x", new int[] {1, 2})
                        .join("/late", new double[0])
                        .link("/alias", "/x"));
        Path one = part("s.1.h5", all -> all.join("/x", new int[0]).attribute("/", "code", "x"));
        assertThat(merge(ten, two, one).err())
                .containsSubsequence("s.1.h5", "s.2.h5", "s.10.h5", "a gap in the numbering", "wrote");
        try (Libhdf5 file = Libhdf5.read(out())) {
            assertThat(file.values("/alias")).containsExactly(1, 2, 3);
            assertThat(file.strings("/late")).containsExactly("b");
            assertThat(file.shape("/none")).containsExactly(0);
            assertThat(file.text("/", "code")).isEqualTo("x");
        }
    }

    @Test
    void allConflictsComeAtOnceEachWithItsFlag() {
        Object[] inputs = IntStream.range(0, 2)
                .mapToObj(i -> part(
                        i + ".h5",
                        all -> all.attribute("/H", "n", 10 + i)
                                .attribute("/H", "files", 2 + i)
                                .join("/table", new int[] {4, 5})
                                .write(
                                        "/scalar",
                                        Selection.all(),
                                        Data.of(new int[] {i}).shaped())
                                .join("/odd", i == 0 ? Data.of(new int[1]) : Data.of(new float[1]))))
                .toArray();
        assertThat(merge(inputs).err())
                .contains("--attribute /H@n=", "--attribute /H@files=", "--first /scalar", "--drop /odd");
        assertThat(out()).doesNotExist();
        assertThat(merge(
                                inputs[0],
                                inputs[1],
                                "--attribute",
                                "/H@n=sum",
                                "--attribute",
                                "/H@files=1",
                                "--first",
                                "scalar",
                                "--drop",
                                "/o*",
                                "--once",
                                "/table")
                        .exit())
                .isZero();
        try (Libhdf5 file = Libhdf5.read(out())) {
            assertThat(List.of(file.number("/H", "n"), file.number("/H", "files")))
                    .containsExactly(21.0, 1.0);
            assertThat(file.values("/table")).containsExactly(4, 5);
            assertThat(file.exists("/odd")).isFalse();
        }
        assertThat(merge(inputs[0], "--force", "--once", "/typo").err()).contains("/typo matches nothing");
        assertThat(merge(inputs[0], out(), "--force").err()).contains("both an input and the output");
    }

    @Test
    void tilesMayShareABoundaryButNotDifferOnIt() {
        BiFunction<Integer, Integer, Path> tile = (offset, first) -> part(
                "tile" + offset + first + ".h5",
                all -> all.join("/t", Data.of(Jobs.ramp(3, first)).shaped(1, 3))
                        .attribute("/", "at", Value.of(Data.of(new int[] {0, offset}))));
        Path left = tile.apply(0, 0);
        assertThat(merge(left, tile.apply(2, 9), "--offset-attribute", "at").err())
                .containsPattern("tile00.h5 writes 2.0 and .*tile29.h5 writes 9.0");
        assertThat(merge(left, tile.apply(2, 2), "--offset-attribute", "at").exit())
                .isZero();
        assertThat(Libhdf5.values(out(), "/t")).isEqualTo(Jobs.ramp(5, 0));
    }

    @Test
    void aCoordinateOffTheJoinedAxisIsCopiedOnce() {
        Object[] inputs = IntStream.range(0, 2)
                .mapToObj(i -> part(
                        i + ".nc",
                        all -> all.declare("/t", DatasetSpec.of(1, 2).withDimensions("time", "x"))
                                .write("/t", Selection.all(), Jobs.ramp(2, 2L * i))
                                .declare("/x", DatasetSpec.of(2).withDimensions("x"))
                                .write("/x", Selection.all(), new int[] {7, 8})
                                .declare("/mask", DatasetSpec.of(2).withDimensions("x"))))
                .toArray();
        assertThat(merge(inputs).exit()).isZero();
        try (Libhdf5 file = Libhdf5.read(out())) {
            assertThat(file.values("/t")).isEqualTo(Jobs.ramp(4, 0));
            assertThat(file.values("/x")).containsExactly(7, 8);
            assertThat(List.of(file.shape("/mask")[0], file.shape("/time")[0])).containsOnly(2L);
            assertThat(file.attached("/t", 1, "/x") && file.attached("/t", 0, "/time"))
                    .isTrue();
        }
    }

    @Test
    void chunksThatLineUpAreCopiedAsTheyAreAndTheRestAreEncodedAgain() throws IOException {
        int[] lengths = {2000, 1500, 2000};
        for (int i = 0, first = 0; i < lengths.length; first += lengths[i++]) {
            try (Libhdf5 file = Libhdf5.create(folder.resolve(i + ".h5"), i == 1)) {
                file.create("/d", new long[] {lengths[i]}, null, new long[] {1000});
                file.write("/d", Jobs.ramp(lengths[i], first));
            }
        }
        assertThat(merge("@"
                                + Files.writeString(
                                        folder.resolve("list"), "\uFEFF0.h5\r\n# a comment\r\n1.h5\r\n\r\n2.h5"))
                        .exit())
                .isZero();
        assertThat(Libhdf5.values(out(), "/d")).isEqualTo(Jobs.ramp(5500, 0));
        assertThat(firstChunk(out())).isEqualTo(firstChunk(folder.resolve("0.h5")));
        assertThat(merge(folder.resolve("1.h5"), "--force", "--filters", "none", "--chunks", "64")
                        .exit())
                .isZero();
        assertThat(Jobs.command("inspect", out()).out()).contains("chunks [64]  ");
        assertThat(Libhdf5.values(out(), "/d")).isEqualTo(Jobs.ramp(1500, 2000));
    }

    @Test
    void thousandsOfNpyFilesJoinAlongAnyAxis() throws IOException {
        List<Object> arguments = new ArrayList<>(List.of("--axis", 1));
        for (int i = 0; i < 2500; i++) {
            arguments.add(NpyFiles.doubles(folder.resolve("p" + i + ".npy"), "2, 1", i, 2500 + i));
        }
        assertThat(merge(arguments.toArray()).exit()).isZero();
        assertThat(Libhdf5.values(out(), "/data")).isEqualTo(Jobs.ramp(5000, 0));
    }

    private static ByteBuffer firstChunk(Path path) {
        try (io.jhdf.HdfFile file = new io.jhdf.HdfFile(path)) {
            ByteBuffer mapped =
                    ((io.jhdf.api.dataset.ChunkedDataset) file.getDatasetByPath("/d")).getRawChunkBuffer(new int[] {0});
            return ByteBuffer.allocate(mapped.remaining()).put(mapped).flip();
        }
    }
}
