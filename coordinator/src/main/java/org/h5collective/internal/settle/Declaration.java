package org.h5collective.internal.settle;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.h5collective.data.DatasetSpec;
import org.h5collective.data.Schema;
import org.h5collective.internal.format.catalog.Dataset;
import org.h5collective.internal.format.catalog.Scales;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;

/** All that the ranks have declared about one dataset. Each part needs one rank's word, and no other against it. */
final class Declaration {
    private static final Map<String, Function<DatasetSpec, @Nullable Object>> PARTS = new TreeMap<>(Map.of(
            "shape",
            DatasetSpec::shape,
            "type",
            DatasetSpec::type,
            "maximum shape",
            DatasetSpec::maxShape,
            "chunks",
            DatasetSpec::chunks,
            "filters",
            DatasetSpec::filters,
            "fill value",
            DatasetSpec::fill,
            "dimensions",
            DatasetSpec::dimensions));

    private final String path;
    private final List<Said<DatasetSpec>> words = new ArrayList<>();
    private DatasetSpec spec;

    Declaration(String path, Said<DatasetSpec> first) {
        this.path = path;
        this.spec = first.what();
        words.add(first);
    }

    Said<DatasetSpec> merged() {
        return new Said<>(words.get(0).rank(), spec);
    }

    void add(Said<DatasetSpec> word) {
        DatasetSpec more = word.what();
        if (words.stream().anyMatch(known -> known.what().equals(more))) {
            return;
        }
        PARTS.forEach((name, part) -> {
            for (Said<DatasetSpec> known : words) {
                Object one = part.apply(known.what());
                Object other = part.apply(more);
                if (one != null && other != null && !one.equals(other)) {
                    throw new Said<>(known.rank(), one).against(new Said<>(word.rank(), other), path, "the " + name);
                }
            }
        });
        words.add(word);
        spec = new DatasetSpec(
                spec.shape(),
                either(spec.type(), more.type()),
                either(spec.maxShape(), more.maxShape()),
                either(spec.chunks(), more.chunks()),
                either(spec.filters(), more.filters()),
                either(spec.fill(), more.fill()),
                either(spec.dimensions(), more.dimensions()));
    }

    /** Refuses a declaration that differs from a dataset of the file. That may have grown since it was declared. */
    static void requireMatch(DatasetSpec spec, Dataset dataset) {
        Schema schema = dataset.schema();
        boolean grown = spec.shape().axes() == schema.shape().axes()
                && IntStream.range(0, spec.shape().axes())
                        .allMatch(axis -> spec.shape().get(axis)
                                        == schema.shape().get(axis)
                                || (spec.shape().get(axis) < schema.shape().get(axis)
                                        && spec.maxShape() != null
                                        && schema.maxShape().get(axis)
                                                != spec.shape().get(axis)));
        List<String> names = Scales.names(dataset);
        DatasetSpec present = new DatasetSpec(
                grown ? spec.shape() : schema.shape(),
                schema.type(),
                schema.maxShape(),
                schema.chunks(),
                schema.filters(),
                schema.fill(),
                names.isEmpty() ? spec.dimensions() : names);
        DatasetSpec wanted = spec.fill() == null ? spec : spec.withFill(Schemas.fill(spec.fill(), schema.type()));
        PARTS.forEach((name, part) -> {
            Object declared = part.apply(wanted);
            if (declared != null && !declared.equals(part.apply(present))) {
                throw new H5Exception(
                        "the dataset exists with " + name + " " + Objects.toString(part.apply(present), "none")
                                + ", not " + declared + "; resize it, or delete it first");
            }
        });
    }

    private static <T> @Nullable T either(@Nullable T one, @Nullable T other) {
        return one != null ? one : other;
    }
}
