package org.h5collective;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.h5collective.examples.UnevenRanks;
import org.h5collective.internal.bench.Workload;
import org.h5collective.support.Jobs;
import org.h5collective.support.Libhdf5;
import org.h5collective.support.NpyFiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandTest {
    private static final Path EXAMPLE = Path.of("../../examples/uneven-ranks.json");

    @TempDir
    Path folder;

    private Path out() {
        return folder.resolve("out.h5");
    }

    private Jobs.Result write(String step, Object... options) throws IOException {
        Path job = Files.writeString(
                folder.resolve("job.json"), ("{'ranks': 2,\n'steps': [" + step + "]}").replace('\'', '"'));
        return Jobs.command(Stream.concat(Stream.of("write", job, "-o", out()), Arrays.stream(options))
                .toArray());
    }

    @Test
    void theExampleJobAndItsJavaTwinWriteTheSameFile() {
        Path twin = folder.resolve("twin.h5");
        UnevenRanks.main(new String[] {twin.toString()});
        assertThat(Jobs.command("write", EXAMPLE, "-o", out()).err()).contains("wrote 112 B");
        for (Path path : List.of(out(), twin)) {
            assertThat(Libhdf5.values(path, "/grid/pressure"))
                    .containsExactly(1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 10.5, -1, 7.5, 8.5, -1, -1, -1, -1, -1, 9.5);
            assertThat(Libhdf5.values(path, "/particles/id")).containsExactly(1, 2, 3, 4);
        }
        assertThat(Jobs.command("inspect", "-a", out()).out())
                .isEqualTo(Jobs.command("inspect", "-a", twin).out())
                .containsPattern("/grid/pressure +float64 +\\[4, 4] +chunks \\[4, 4] shuffle gzip:4 .* [1-9]\\.\\d\\d");
        assertThat(Jobs.command("write", EXAMPLE, "-o", out(), "--update").exit())
                .isZero();
        assertThat(Libhdf5.values(out(), "/particles/id")).containsExactly(1, 2, 3, 4, 1, 2, 3, 4);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "{'datasets': {'/d': {'shap': [1]}}} | job.json:2:32: steps[0].datasets./d.shap: unknown key",
                "{'datasets': {'/d': {'shape': [1], 'type': 'real'}}} | steps[0].datasets./d.type: unknown type",
                "{'datasets': {'/d': {'shape': [-1]}}} | shape[0]: expected a whole number from 0, not -1",
                "{'datasets': {}, 'datasets': {}} | Duplicate field",
                "{'writes': [{'rank': 2, 'dataset': '/d', 'select': 'none'}]} | expected a rank from 0 to 1, not 2",
                "{'writes': [{'rank': 0, 'dataset': '/d', 'select': 'all', 'values': [[1], [2, 3]]}]} | values[1]: nested lists must all have the same shape",
                "{'writes': [{'rank': 0, 'dataset': '/d', 'select': 'all', 'values': [1e999]}]} | 1e999 does not fit float64",
                "{'writes': [{'rank': 0, 'dataset': '/d', 'select': 'all', 'from': 'gone.npy'}]} | gone.npy: no such file",
                "{'writes': [ | job.json:2:"
            })
    void aMistakeGetsItsPlaceAndCauseAndLeavesNoFile(String step, String message) throws IOException {
        Jobs.Result result = write(step);
        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.err()).contains(message).hasLineCount(1);
        assertThat(folder.toFile().list()).containsExactly("job.json");
    }

    @Test
    void wrongUsageExitsWithTwo() {
        assertThat(Stream.of("", "write", "frobnicate", "bench nothing -o x", "merge a -o b --filters zip")
                        .map(line -> Jobs.command((Object[]) line.split(" ")).exit()))
                .containsOnly(2);
    }

    @Test
    void sourcesOfAnyOrderAndVersionGiveTheSameValues() throws IOException {
        Files.write(
                folder.resolve("a.npy"),
                NpyFiles.bytes(2, "'>i2'", true, "2, 3", new byte[] {0, 0, 0, 3, 0, 1, 0, 4, 0, 2, 0, 5}));
        Files.write(folder.resolve("b.npy"), NpyFiles.bytes(3, "'|u1'", false, "1, 3", new byte[] {6, 7, 8}));
        try (Libhdf5 file = Libhdf5.create(folder.resolve("c.h5"), true)) {
            file.create("/x", new long[] {1, 3}, null, new long[] {1, 2});
            file.write("/x", Jobs.ramp(3, 9));
        }
        assertThat(write(
                                "{'datasets': {'/d': {'type': 'float32', 'shape': [4, 3]}}, 'writes': [{'rank': 0, 'dataset': '/d', 'select': {'start': [0, 0]}, 'from': 'a.npy'},"
                                        + "{'rank': 1, 'dataset': '/d', 'select': {'start': [2, 0]}, 'from': 'b.npy'}, {'rank': 1, 'dataset': '/d', 'select': {'start': [3, 0]}, 'from': 'c.h5:/x'}]}")
                        .exit())
                .isZero();
        assertThat(Libhdf5.values(out(), "/d")).isEqualTo(Jobs.ramp(12, 0));
    }

    @Test
    void literalsCoverStringsCompoundsAndMixedNumbers() throws IOException {
        assertThat(write(
                                "{'datasets': {'/c': {'shape': [1], 'type': {'fields': {'n': 'uint8', 's': 'string', 'v': {'array': 'float32', 'shape': [2]}}}}}, 'writes': ["
                                        + "{'rank': 0, 'dataset': '/c', 'select': 'all', 'values': [{'n': 3, 's': 'x', 'v': [1, 2]}]}, {'rank': 0, 'dataset': '/s', 'select': 'join', 'values': ['é', '']},"
                                        + "{'rank': 0, 'dataset': '/m', 'select': 'append', 'values': [1, 2]}, {'rank': 1, 'dataset': '/m', 'select': 'append', 'values': [2.5, NaN]}]}")
                        .err())
                .contains("wrote");
        try (Libhdf5 file = Libhdf5.read(out())) {
            assertThat(file.field("/c", "n")).containsExactly(3);
            assertThat(file.strings("/s")).containsExactly("é", "");
            assertThat(file.values("/m")).isEqualTo(new double[] {1, 2, 2.5, Double.NaN});
        }
    }

    @Test
    void everyWorkloadRunsAtAnOddSizeAndNoneReplacesOtherData() throws IOException {
        for (Workload workload : Workload.ALL) {
            assertThat(Jobs.command(
                                    "bench",
                                    workload.name(),
                                    "-o",
                                    out(),
                                    "--size",
                                    67,
                                    "--ranks",
                                    3,
                                    "--repeats",
                                    1,
                                    "--json")
                            .out())
                    .contains("\"workload\": \"" + workload.name(), "\"fileBytes\": " + Files.size(out()));
        }
        assertThat(Libhdf5.values(out(), "/v5")).isEqualTo(Jobs.ramp(67, 5));
        Jobs.command("write", EXAMPLE, "-o", out(), "--force");
        assertThat(Jobs.command("bench", "slab", "-o", out()).err()).contains("not from a benchmark");
    }

    @Test
    void anUnknownOrMissingCommandGetsTheList() {
        assertThat(Jobs.command("wirte").err()).contains("unknown command \"wirte\"; use one of write, merge");
        assertThat(Jobs.command().err()).contains("name a command; use one of write, merge");
        assertThat(Jobs.command("help", "write").out()).contains("JOB.json");
    }
}
