package org.h5collective.internal.bench;

import java.util.List;
import org.h5collective.rank.FileCode;
import org.jspecify.annotations.Nullable;

/**
 * A benchmark.
 *
 * @param size the default of its one parameter
 * @param setUp for a workload that reads: writes the file, off the clock
 */
public record Workload(
        String name, long size, Maker timed, @Nullable Maker setUp) {
    /** One rank's place in a benchmark. */
    public record Place(int rank, int ranks, long size) {
        long cut(int part) {
            return size * part / ranks;
        }

        long from() {
            return cut(rank);
        }

        long length() {
            return cut(rank + 1) - from();
        }
    }

    /** Makes a rank's data, off the clock, and returns what it does on the clock. */
    public interface Maker {
        FileCode make(Place place);
    }

    public static final List<Workload> ALL = List.of(
            new Workload("slab", 1 << 27, Contiguous::slab, null),
            new Workload("block3d", 500, Contiguous::block3d, null),
            new Workload("cyclic", 1 << 25, Contiguous::cyclic, null),
            new Workload("points", 1 << 22, Contiguous::points, null),
            new Workload("blocks", 100_000, Contiguous::blocks, null),
            new Workload("gzip", 400, Compressed::columns, null),
            new Workload("gzip-skew", 400, Compressed::skewed, null),
            new Workload("gzip-read", 400, Compressed::rows, Compressed::columns),
            new Workload("steps", 1000, Stepping::steps, null),
            new Workload("append", 1000, Stepping::append, null),
            new Workload("climate", 866, Climate::make, null));
}
