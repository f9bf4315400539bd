package org.h5collective.examples;

import java.nio.file.Path;
import org.h5collective.Job;
import org.h5collective.data.DatasetSpec;
import org.h5collective.model.Filter;
import org.h5collective.model.Selection;
import org.h5collective.rank.Collective;

/** The job of {@code uneven-ranks.json}: rank 0 has two blocks, rank 2 has points, and ranks 1 and 3 have nothing. */
public final class UnevenRanks {
    private static final String PRESSURE = "/grid/pressure";

    private UnevenRanks() {}

    public static void main(String[] arguments) {
        try (Job job = Job.local(4)) {
            job.run(rank -> rank.create(Path.of(arguments[0]), file -> {
                Collective step = file.collective();
                if (rank.number() == 0) {
                    step.declare(PRESSURE, DatasetSpec.of(4, 4).withChunks(4, 4).withFilters(Filter.SHUFFLE, Filter.gzip(4)).withFill(-1))
                            .attribute(PRESSURE, "units", "Pa")
                            .write(PRESSURE, Selection.box(new long[] {0, 0}, new long[] {1, 4}), new double[] {1.5, 2.5, 3.5, 4.5})
                            .write(PRESSURE, Selection.box(new long[] {1, 0}, new long[] {2, 2}), new double[] {5.5, 6.5, 7.5, 8.5})
                            .append("/particles/id", new long[] {1, 2, 3});
                } else if (rank.number() == 2) {
                    step.write(PRESSURE, Selection.points(2, 3, 3, 1, 2), new double[] {9.5, 10.5}).append("/particles/id", new long[] {4});
                }
                step.run();
            }));
        }
    }
}
