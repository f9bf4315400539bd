package org.h5collective;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.h5collective.data.Value;
import org.h5collective.internal.format.source.DecodedChunks;
import org.h5collective.internal.format.source.Hdf5Source;
import org.h5collective.internal.format.source.Npy;
import org.h5collective.internal.jobfile.JobFile;
import org.h5collective.model.H5Exception;
import org.h5collective.support.Jobs;
import org.h5collective.support.Libhdf5;
import org.h5collective.support.NpyFiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Damaged inputs give values or a clear error, and never a crash, a hang or a flood of memory. */
@Timeout(1200)
class FuzzTest {
    @TempDir
    Path folder;

    private interface Parser {
        void parse(Path path, DecodedChunks decoded) throws IOException;
    }

    @Test
    void jobFiles() throws IOException {
        fuzz(
                Files.readAllBytes(Path.of("../../examples/uneven-ranks.json")),
                "0123456789-.e\"[]{},: ",
                (path, decoded) -> JobFile.read(path, folder.resolve("out.h5"), decoded));
    }

    @Test
    void npyFiles() {
        fuzz(
                NpyFiles.bytes(1, "[('a', '<i2', (2,)), ('', '|V4'), ('b', '>f8')]", true, "2, 2", new byte[64]),
                "0123456789'()[],:<ifUSV",
                (path, decoded) -> Value.of(Npy.open(path)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void hdf5Files(boolean latest) throws IOException {
        try (Libhdf5 file = Libhdf5.create(folder.resolve("sample.h5"), latest)) {
            for (int i = 0; i < 2; i++) {
                file.create(
                        "/g/d" + i,
                        new long[] {4, 4},
                        i == 0 ? null : new long[] {-1, 4},
                        i == 0 ? null : new long[] {2, 2});
                file.write("/g/d" + i, Jobs.ramp(16, 0));
            }
        }
        fuzz(Files.readAllBytes(folder.resolve("sample.h5")), null, (path, decoded) -> {
            Hdf5Source source = new Hdf5Source(path, decoded);
            List.of("/g/d0", "/g/d1").forEach(name -> Value.of(source.values(name)));
        });
    }

    private void fuzz(byte[] sample, String alphabet, Parser parser) {
        int[] telling = IntStream.range(0, sample.length)
                .filter(at -> sample[at] != 0 || (at > 0 && sample[at - 1] != 0))
                .toArray();
        AtomicInteger refused = new AtomicInteger();
        Jobs.seeds(Jobs.cases(2000, 60_000), seed -> {
            SplittableRandom random = new SplittableRandom(seed);
            byte[] bytes = sample.clone();
            for (int i = random.nextInt(1, 4); i > 0; i--) {
                bytes[telling[random.nextInt(telling.length)]] = (byte)
                        (alphabet == null || seed % 4 == 0
                                ? random.nextInt(256) >> random.nextInt(8)
                                : alphabet.charAt(random.nextInt(alphabet.length())));
            }
            try (DecodedChunks decoded = new DecodedChunks()) {
                parser.parse(
                        Files.write(
                                folder.resolve("input"),
                                seed % 8 == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes),
                        decoded);
            } catch (H5Exception | IOException | UncheckedIOException e) {
                assertThat(H5Exception.describe(e)).doesNotContain("java.lang");
                refused.incrementAndGet();
            }
        });
        assertThat(refused.get()).isPositive();
    }
}
