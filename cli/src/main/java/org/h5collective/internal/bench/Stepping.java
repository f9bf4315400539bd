package org.h5collective.internal.bench;

import org.h5collective.data.Data;
import org.h5collective.data.DatasetSpec;
import org.h5collective.model.Datatype;
import org.h5collective.model.Filter;
import org.h5collective.rank.Collective;
import org.h5collective.rank.FileCode;

/** Workloads of many small steps, in a third of which a rank has no rows. */
final class Stepping {
    private static final int MOST_ROWS = 2000;
    private static final int POOL = 1 << 20;

    private Stepping() {}

    static FileCode steps(Workload.Place place) {
        Data values = Data.of(Samples.ramp(place.rank(), MOST_ROWS));
        return file -> {
            for (long step = 0; step < place.size(); step++) {
                Collective collective = file.collective();
                Data mine = values.slice(0, rows(step, place.rank(), place.ranks()));
                for (int variable = 0; variable < 10; variable++) {
                    collective.join("/step" + step + "/v" + variable, mine);
                }
                collective.runAsync();
            }
        };
    }

    static FileCode append(Workload.Place place) {
        Data values =
                Data.of(Samples.field(new long[] {place.rank(), 0, 0}, new long[] {1, POOL / 1024 + 2, 1024}, 1024));
        // The peer's values depend on where the rows land.
        long[] offsets = new long[Samples.length(place.size())];
        long length = 0;
        for (int step = 0; step < offsets.length; step++) {
            for (int rank = 0; rank < place.ranks(); rank++) {
                offsets[step] = rank == place.rank() ? length : offsets[step];
                length += rows(step, rank, place.ranks());
            }
        }
        return file -> {
            file.collective()
                    .declare(
                            "/data",
                            DatasetSpec.of(Datatype.FLOAT32, 0)
                                    .appendable()
                                    .withChunks(65_536)
                                    .withFilters(Filter.SHUFFLE, Filter.gzip(4)))
                    .run();
            for (int step = 0; step < offsets.length; step++) {
                file.collective()
                        .append("/data", values.slice(offsets[step] % POOL, rows(step, place.rank(), place.ranks())))
                        .runAsync();
            }
        };
    }

    private static long rows(long step, int rank, int ranks) {
        long draw = Samples.mix(step * ranks + rank);
        return Long.remainderUnsigned(draw, 3) == 0 ? 0 : 1 + (draw >>> 8) % MOST_ROWS;
    }
}
