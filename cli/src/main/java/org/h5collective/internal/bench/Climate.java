package org.h5collective.internal.bench;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.h5collective.data.DatasetSpec;
import org.h5collective.model.Datatype;
import org.h5collective.model.Selection;
import org.h5collective.rank.Collective;
import org.h5collective.rank.FileCode;

/** A history file of a climate model: 400 variables through three unsorted decompositions of one-element runs. */
final class Climate {
    private static final int VARIABLES = 400;
    private static final int LEVELS = 72;

    private Climate() {}

    /** Like E3SM's atmosphere, a few variables are on the first decomposition, and every sixth has levels. */
    static FileCode make(Workload.Place place) {
        long columns = place.size();
        long[][] shapes = {{columns}, {columns}, {LEVELS, columns}};
        long[] second = Samples.scattered(columns, columns, place);
        long[][] offsets = {
            Samples.scattered(columns, 0, place),
            second,
            LongStream.range(0, LEVELS)
                    .flatMap(level -> Arrays.stream(second).map(column -> level * columns + column))
                    .toArray()
        };
        long[][] lengths = Arrays.stream(offsets)
                .map(runs -> LongStream.generate(() -> 1).limit(runs.length).toArray())
                .toArray(long[][]::new);
        float[][] values = new float[VARIABLES][];
        for (int variable = 0; variable < VARIABLES; variable++) {
            long[] runs = offsets[decomposition(variable)];
            values[variable] = new float[runs.length];
            for (int i = 0; i < runs.length; i++) {
                values[variable][i] = (float) (variable + runs[i]);
            }
        }
        return file -> {
            List<Selection> selections = IntStream.range(0, shapes.length)
                    .mapToObj(i -> Selection.runs(offsets[i], lengths[i]))
                    .toList();
            Collective collective = file.collective();
            for (int variable = 0; variable < VARIABLES; variable++) {
                String path = "/v" + variable;
                collective
                        .declare(path, DatasetSpec.of(Datatype.FLOAT32, shapes[decomposition(variable)]))
                        .write(path, selections.get(decomposition(variable)), values[variable]);
            }
            collective.run();
        };
    }

    private static int decomposition(int variable) {
        return variable < 3 ? 0 : variable % 6 == 0 ? 2 : 1;
    }
}
