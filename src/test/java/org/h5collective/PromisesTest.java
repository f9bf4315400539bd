package org.h5collective;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.h5collective.data.Data;
import org.h5collective.data.DatasetSpec;
import org.h5collective.data.Value;
import org.h5collective.model.Access;
import org.h5collective.model.Datatype;
import org.h5collective.model.Overlap;
import org.h5collective.model.Selection;
import org.h5collective.rank.Collective;
import org.h5collective.rank.CollectiveException;
import org.h5collective.rank.RankCode;
import org.h5collective.rank.SharedFile;
import org.h5collective.support.Jobs;
import org.h5collective.support.Libhdf5;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Refusals, failures and misuse: one outcome for all, a clear message, and nothing lost. */
class PromisesTest {
    private static final DatasetSpec FOUR = DatasetSpec.of(Datatype.INT32, 4);

    @TempDir
    Path folder;

    private Path path() {
        return folder.resolve("out.h5");
    }

    static Stream<Object[]> refusals() {
        return Stream.of(
                refusal(
                        "rank 1, /d: the selection has 2 elements but the data has 1",
                        step -> step.write("/d", Selection.range(0, 2), new int[1])),
                refusal(
                        "rank 1, /d: the selection (start [3], count [2]) reaches outside shape [4]",
                        step -> step.write("/d", Selection.range(3, 2), new int[2])),
                refusal(
                        "rank 1, /d: point 1 at [4] is outside",
                        step -> step.write("/d", Selection.points(1, 0, 4), new int[2])),
                refusal(
                        "rank 1, /typo: there is no such dataset",
                        step -> step.write("/typo", Selection.range(0, 1), new int[1])),
                refusal(
                        "on the shape: rank 0 has [4] but rank 1 has [5]",
                        step -> step.declare("/new", DatasetSpec.of(5))),
                refusal(
                        "on the attribute a: rank 0 has 1 (int64) but rank 1 has 2",
                        step -> step.attribute("/d", "a", 2)),
                refusal("exists with type int32, not int8", step -> step.declare("/d", FOUR.withType(Datatype.INT8))),
                refusal("a contiguous dataset keeps its shape", step -> step.append("/d", new int[1])),
                refusal(
                        "string cannot be converted to int32",
                        step -> step.write("/d", Selection.all(), new String[] {"", "", "", ""})),
                refusal("overflows", step -> step.declare("/huge", DatasetSpec.of(1L << 40, 1L << 40))),
                refusal(
                        "over the limit of 1 GiB",
                        step -> step.declare(
                                "/huge",
                                DatasetSpec.of(Datatype.INT32, 1L << 31).withChunks(1L << 30))),
                refusal(
                        "declared with shape [3] but the joined rows make [2]",
                        step -> step.declare("/j", DatasetSpec.of(3)).join("/j", new int[2])),
                refusal("nothing to remove the attribute u from", step -> step.removeAttribute("/typo", "u")),
                refusal("NUL character", step -> step.group("/a\0b")),
                refusal("/d is a dataset, not a group", step -> step.group("/d/inside")),
                refusal(
                        "the attribute big is too large",
                        step -> step.attribute("/", "big", Value.of(Data.of(new double[9000])))),
                refusal(
                        "the value 300 does not fit uint8",
                        step -> step.declare(
                                "/byte", DatasetSpec.of(Datatype.UINT8, 1).withFill(300))));
    }

    private static Object[] refusal(String message, Consumer<Collective> mistake) {
        return new Object[] {message, mistake};
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("refusals")
    void aRefusedCollectiveChangesNothingAndTheFileStaysUsable(String message, Consumer<Collective> mistake) {
        Jobs.run(
                2,
                rank -> rank.create(path(), file -> {
                    file.collective().declare("/d", FOUR).group("/old").run();
                    Collective step = file.collective();
                    if (rank.number() == 0) {
                        step.declare("/new", FOUR).attribute("/d", "a", 1).delete("/old");
                    } else {
                        mistake.accept(step);
                    }
                    assertThatThrownBy(step::run)
                            .isInstanceOf(CollectiveException.class)
                            .hasMessageContaining(message);
                    assertThat(file.describe("/").children()).containsExactly("d", "old");
                    assertThat(file.describe("/d").attributes()).isEmpty();
                    file.write("/d", Selection.range(2L * rank.number(), 2), Jobs.ramp(2, 2L * rank.number()));
                }));
        assertThat(Libhdf5.values(path(), "/d")).isEqualTo(Jobs.ramp(4, 0));
    }

    @Test
    void overlapsMustAgreeUnlessTheHighestRankWins() {
        BiFunction<Overlap, Integer, RankCode> job = (rule, step) -> rank -> rank.replace(
                path(),
                file -> file.collective()
                        .overlap(rule)
                        .declare("/d", FOUR)
                        .write("/d", Selection.range(rank.number(), 2), Jobs.ramp(2, (long) step * rank.number()))
                        .run());
        Jobs.run(3, job.apply(Overlap.MUST_AGREE, 1));
        assertThatThrownBy(() -> Jobs.run(3, job.apply(Overlap.MUST_AGREE, 10)))
                .hasMessageContaining("/d: rank 0 writes 1 and rank 1 writes 10 to element [1]");
        assertThat(Libhdf5.values(path(), "/d")).containsExactly(0, 1, 2, 3);
        Jobs.run(3, job.apply(Overlap.HIGHEST_RANK_WINS, 10));
        assertThat(Libhdf5.values(path(), "/d")).containsExactly(0, 10, 20, 21);
    }

    @Test
    void aRankThatThrowsFailsTheOthersAndTheFileStandsAtItsLastCommit() {
        RuntimeException thrown = new IllegalStateException("diverged");
        assertThatThrownBy(() -> Jobs.run(
                        3,
                        rank -> rank.create(path(), file -> {
                            file.append("/d", new int[] {rank.number()});
                            file.commit();
                            file.append("/d", new int[] {9});
                            if (rank.number() == 1) {
                                throw thrown;
                            }
                        })))
                .hasMessage("rank 1 threw java.lang.IllegalStateException: diverged")
                .hasCause(thrown);
        assertThat(Libhdf5.values(path(), "/d")).containsExactly(0, 1, 2);
    }

    @Test
    void aRankThatNeverComesIsNamedAtTheDeadlineAndInterrupted() {
        assertThatThrownBy(() -> Jobs.run(
                        3,
                        Jobs.settings("deadline = 500 ms"),
                        null,
                        rank -> rank.create(path(), file -> new CountDownLatch(rank.number() / 2).await())))
                .hasMessageContaining("for rank 2");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void anExistingFileIsReplacedOnlyOnRequest() throws IOException {
        Files.writeString(path(), "precious");
        assertThatThrownBy(() -> Jobs.run(2, rank -> rank.create(path(), file -> {})))
                .hasMessageContaining("the file exists");
        assertThatThrownBy(() -> Jobs.run(2, rank -> rank.update(path(), file -> {})))
                .hasMessageContaining("not an HDF5 file");
        assertThatThrownBy(() -> Jobs.run(2, rank -> rank.replace(path(), file -> file.describe("/nothing"))))
                .hasMessageContaining("has nothing at /nothing");
        assertThat(path()).hasContent("precious");
    }

    @Test
    void neitherAnotherJobNorLibhdf5OpensAFileThatIsBeingWritten() {
        Jobs.run(
                1,
                rank -> rank.create(path(), file -> {
                    assertThatThrownBy(() -> Jobs.run(1, other -> other.create(path(), second -> {})))
                            .hasMessageContaining("holds the lock");
                    file.commit();
                    assertThatThrownBy(() -> Jobs.run(1, other -> other.replace(path(), second -> {})))
                            .hasMessageContaining("holds the lock");
                    assertThatThrownBy(() -> Libhdf5.read(path())).isInstanceOf(AssertionError.class);
                }));
        try (Libhdf5 reader = Libhdf5.read(path())) {
            assertThatThrownBy(() -> Jobs.run(1, rank -> rank.update(path(), file -> {})))
                    .hasMessageContaining("holds the lock");
        }
    }

    @Test
    void aHandleMustBeFinished() {
        assertThatThrownBy(() -> Jobs.run(1, rank -> rank.open(path(), Access.CREATE)))
                .hasMessageContaining("without calling finish()");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void misuseHasAClearError() {
        Jobs.run(1, rank -> {
            SharedFile file = rank.open(path(), Access.CREATE);
            assertThatThrownBy(() -> CompletableFuture.runAsync(file::commit, task -> new Thread(task).start())
                            .join())
                    .hasMessageContaining("belong to its own thread");
            Collective step = file.collective();
            step.run();
            assertThatThrownBy(step::run).hasMessageContaining("has been run");
            file.finish();
            assertThatThrownBy(file::commit).hasMessageContaining("is closed");
            rank.read(
                    path(),
                    reader -> assertThatThrownBy(() -> reader.append("/d", new int[1]))
                            .hasMessageContaining("open for reading"));
        });
        assertThatThrownBy(() -> Data.of(new int[3]).slice(2, 2)).hasMessageContaining("too few");
        assertThatThrownBy(() -> Job.local(100_000)).hasMessageContaining("at most 16384 ranks");
        assertThatThrownBy(() -> Job.local(1, Jobs.settings("memroy = 1")))
                .hasMessageContaining("no setting h5collective.memroy");
    }

    @Test
    void aFailedStageThatNobodySawFailsTheFile() {
        assertThatThrownBy(() -> Jobs.run(
                        2,
                        rank -> rank.create(
                                path(),
                                file -> file.collective()
                                        .write("/typo", Selection.range(0, 1), new int[1])
                                        .runAsync())))
                .hasMessageContaining("/typo");
        assertThat(folder).isEmptyDirectory();
        Jobs.run(
                2,
                rank -> rank.create(
                        path(),
                        file -> assertThatThrownBy(file.collective()
                                        .delete("/typo")
                                        .runAsync()
                                        .toCompletableFuture()::join)
                                .hasMessageContaining("nothing to delete")));
        assertThat(path()).exists();
    }

    @Test
    void anInterruptedJobCommitsNothingEvenIfARankIgnoresIt() {
        Thread caller = Thread.currentThread();
        CompletableFuture<Boolean> released = new CompletableFuture<>();
        CountDownLatch finishing = new CountDownLatch(1);
        assertThatThrownBy(() -> Jobs.run(2, rank -> {
                    if (rank.number() == 0) {
                        finishing.countDown();
                        return;
                    }
                    rank.create(path(), file -> {
                        finishing.await();
                        file.append("/d", new int[] {1});
                        caller.interrupt();
                        released.join();
                    });
                }))
                .hasMessage("the job was interrupted");
        assertThat(Thread.interrupted()).isTrue();
        released.complete(true);
        assertThat(path()).doesNotExist();
    }

    @Test
    void aFailedReadDoesNotKeepTheChangesThatCameWithIt() {
        Jobs.run(
                1,
                rank -> rank.create(
                        path(),
                        file -> file.collective()
                                .group("/keep")
                                .join("/x", new double[] {1e30})
                                .run()));
        assertThatThrownBy(() -> Jobs.run(
                        1,
                        rank -> rank.update(
                                path(),
                                file -> assertThatThrownBy(file.collective()
                                                .delete("/keep")
                                                .read("/x", Selection.all(), new int[1])::run)
                                        .hasMessageContaining("does not fit"))))
                .hasMessageContaining("does not fit");
        try (Libhdf5 file = Libhdf5.read(path())) {
            assertThat(file.exists("/keep")).isTrue();
        }
    }

    @Test
    void aCollectiveThatIsNeverRunFailsTheFile() {
        Path path = folder.resolve("forgotten.h5");
        assertThatThrownBy(() -> Jobs.run(
                        2,
                        rank -> rank.create(path, file -> {
                            if (rank.number() == 1) {
                                file.collective().append("/x", new double[4]);
                            }
                        })))
                .hasMessage("rank 1, /x: a collective was built but never run; end it with run() or runAsync()");
        assertThat(path).doesNotExist();
    }

    @Test
    void aMisspeltSystemPropertyIsRefused() {
        System.setProperty("h5collective.agregators", "2");
        ConfigFactory.invalidateCaches();
        try {
            assertThatThrownBy(() -> Job.local(1)).hasMessageContaining("there is no setting h5collective.agregators");
        } finally {
            System.clearProperty("h5collective.agregators");
            ConfigFactory.invalidateCaches();
        }
    }

    @Test
    void seedsMayBeOneTextWithCommas() {
        assertThatThrownBy(() ->
                        Job.join(ConfigFactory.parseMap(Map.of("h5collective.cluster.seeds", "127.0.0.1:1, no-port"))))
                .hasMessage("a seed is HOST:PORT, not \"no-port\"");
    }
}
