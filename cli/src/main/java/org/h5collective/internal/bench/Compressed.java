package org.h5collective.internal.bench;

import java.util.Arrays;
import org.h5collective.data.DatasetSpec;
import org.h5collective.model.Datatype;
import org.h5collective.model.Filter;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Selection;
import org.h5collective.rank.FileCode;

/** Workloads on a cube of floats, with shuffle and gzip. */
final class Compressed {
    private static final String DATA = "/data";

    private Compressed() {}

    static FileCode columns(Workload.Place place) {
        return write(place.size(), place.from(), place.length());
    }

    static FileCode skewed(Workload.Place place) {
        return write(place.size(), 0, place.rank() == 0 ? place.size() : 0);
    }

    static FileCode rows(Workload.Place place) {
        long n = place.size();
        long[] start = {0, place.from(), 0};
        float[] values = new float[Samples.length(n * n * place.length())];
        float[] first = Samples.field(start, new long[] {1, Math.min(1, place.length()), n}, n);
        return file -> {
            file.read(DATA, Selection.box(start, new long[] {n, place.length(), n}), values);
            if (!Arrays.equals(values, 0, first.length, first, 0, first.length)) {
                throw new H5Exception("the values read are not those written");
            }
        };
    }

    private static FileCode write(long n, long from, long length) {
        long[] start = {0, 0, from};
        long[] count = {n, n, length};
        float[] values = Samples.field(start, count, n);
        return file -> file.collective()
                .declare(
                        DATA,
                        DatasetSpec.of(Datatype.FLOAT32, n, n, n)
                                .withChunks(64, 64, 64)
                                .withFilters(Filter.SHUFFLE, Filter.gzip(4)))
                .write(DATA, Selection.box(start, count), values)
                .run();
    }
}
