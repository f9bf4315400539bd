package org.h5collective.internal.bench;

import java.util.ArrayList;
import java.util.List;
import org.h5collective.data.DatasetSpec;
import org.h5collective.model.Datatype;
import org.h5collective.model.Selection;
import org.h5collective.rank.Collective;
import org.h5collective.rank.FileCode;
import org.h5collective.rank.SharedFile;

/** Workloads with one contiguous dataset. */
final class Contiguous {
    private static final String DATA = "/data";

    private Contiguous() {}

    static FileCode slab(Workload.Place place) {
        double[] values = Samples.ramp(place.rank(), place.length());
        return file -> declared(file, place.size())
                .write(DATA, Selection.range(place.from(), place.length()), values)
                .run();
    }

    static FileCode block3d(Workload.Place place) {
        long n = place.size();
        double[] values = Samples.ramp(place.rank(), n * n * place.length());
        return file -> declared(file, n, n, n)
                .write(DATA, Selection.box(new long[] {0, 0, place.from()}, new long[] {n, n, place.length()}), values)
                .run();
    }

    static FileCode cyclic(Workload.Place place) {
        long block = 8;
        long stride = block * place.ranks();
        long count = place.size() / stride;
        double[] values = Samples.ramp(place.rank(), count * block);
        return file -> declared(file, place.size())
                .write(
                        DATA,
                        Selection.hyperslab(
                                new long[] {block * place.rank()}, new long[] {count}, new long[] {stride}, new long[] {
                                    block
                                }),
                        values)
                .run();
    }

    static FileCode points(Workload.Place place) {
        long[] index = Samples.scattered(place.size(), 0, place);
        double[] values = Samples.ramp(place.rank(), index.length);
        return file -> declared(file, place.size())
                .write(DATA, Selection.points(1, index), values)
                .run();
    }

    static FileCode blocks(Workload.Place place) {
        record Owned(long start, double[] values) {}
        long n = place.size();
        List<Owned> mine = new ArrayList<>();
        long end = 0;
        for (long i = 0; i < n; i++) {
            int length = 32 + Samples.draw(i, 481);
            if (Math.min(Samples.draw(n + i, place.ranks()), Samples.draw(2 * n + i, place.ranks())) == place.rank()) {
                mine.add(new Owned(end, Samples.ramp(place.rank(), length)));
            }
            end += length;
        }
        long total = end;
        return file -> {
            Collective collective = declared(file, total);
            mine.forEach(
                    block -> collective.write(DATA, Selection.range(block.start, block.values.length), block.values));
            collective.run();
        };
    }

    private static Collective declared(SharedFile file, long... shape) {
        return file.collective().declare(DATA, DatasetSpec.of(Datatype.FLOAT64, shape));
    }
}
