package org.h5collective;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import org.h5collective.data.DatasetSpec;
import org.h5collective.model.Access;
import org.h5collective.model.Datatype;
import org.h5collective.model.Selection;
import org.h5collective.rank.Collective;
import org.h5collective.support.Jobs;
import org.h5collective.support.Libhdf5;
import org.h5collective.support.Model;
import org.h5collective.support.RandomJob;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random jobs against a plain model, through libhdf5 and jHDF. */
class ModelTest {
    @TempDir
    Path folder;

    @Test
    void randomJobsMatchTheModelBeforeAndAfterLibhdf5ReworksThem() {
        Jobs.seeds(Jobs.cases(150, 3000), seed -> {
            Path path = folder.resolve("model.h5");
            Files.deleteIfExists(path);
            SplittableRandom random = new SplittableRandom(seed);
            RandomJob job = new RandomJob(seed, 10, seed % 5 == 0 ? 20_000 : 300);
            Jobs.run(job.ranks, Jobs.tiny(random), null, rank -> job.perform(rank, path, step -> {}));
            job.result().check(path, List.of());
            Model reworked = job.result().rework(path, random, true);
            reworked.check(path, List.of());
            Map<String, Model.Array> grown = new TreeMap<>(reworked.arrays());
            grown.replaceAll((name, array) -> array.growing()
                    ? array.resized(Arrays.stream(array.shape())
                            .map(length -> length + random.nextInt(3) - Math.min(length, 1))
                            .toArray())
                    : array);
            Jobs.run(
                    2,
                    Jobs.tiny(random),
                    null,
                    rank -> rank.update(path, file -> {
                        for (Map.Entry<String, Model.Array> entry : grown.entrySet()) {
                            double[] found = new double[entry.getValue().values().length];
                            file.collective()
                                    .resize(entry.getKey(), entry.getValue().shape())
                                    .read(entry.getKey(), Selection.all(), found)
                                    .run();
                            assertThat(found).isEqualTo(entry.getValue().values());
                            file.write(entry.getKey(), Selection.all(), found);
                            file.commit();
                        }
                    }));
            new Model(grown, reworked.deleted(), reworked.note()).check(path, List.of());
        });
    }

    @Test
    void linksComeAndGoInLargeGroupsOnBothSides() {
        Jobs.seeds(Jobs.cases(4, 40), seed -> {
            Path path = folder.resolve(seed + ".h5");
            SplittableRandom random = new SplittableRandom(seed);
            Set<String> names = new TreeSet<>();
            for (int round = 0; round < 6; round++) {
                Access access = round == 0 ? Access.CREATE : Access.UPDATE;
                Jobs.run(
                        1,
                        rank -> rank.open(path, access, file -> {
                            for (int commit = 0; commit < 4; commit++) {
                                Collective collective = file.collective().group("/g");
                                for (String name : toggled(random, 1 << random.nextInt(11))) {
                                    if (names.add(name)) {
                                        collective.declare(name, DatasetSpec.of(Datatype.INT8, 1));
                                    } else if (names.remove(name)) {
                                        collective.delete(name);
                                    }
                                }
                                collective.run();
                                file.commit();
                            }
                        }));
                try (Libhdf5 file = Libhdf5.update(path)) {
                    for (String name : toggled(random, round % 2 * 300)) {
                        if (names.add(name)) {
                            file.create(name, new long[] {1}, null, null);
                        } else if (names.remove(name)) {
                            file.delete(name);
                        }
                    }
                    assertThat(file.links("/g")).isEqualTo(names.size());
                    assertThat(names).allMatch(file::exists);
                }
            }
        });
    }

    private static List<String> toggled(SplittableRandom random, int count) {
        int from = random.nextInt(1000);
        int width = random.nextInt(1, 1000);
        return random.ints(count, from, from + width)
                .distinct()
                .mapToObj(n -> "/g/" + n + (n % 7 == 0 ? "\uD83D\uDE00" : n % 7 == 1 ? "\uFB01" : ""))
                .toList();
    }
}
