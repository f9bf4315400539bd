package org.h5collective.internal.merge;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.h5collective.data.DatasetSpec;
import org.h5collective.data.Schema;
import org.h5collective.internal.format.filter.Pipeline;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.Filter;
import org.h5collective.model.H5Exception;

/** The type and the storage of a merged dataset. */
final class Stored {
    private Stored() {}

    /** The type of the parts that have values. Strings take the widest form. */
    static Datatype type(String path, List<Part> all) {
        List<Part> parts = all.stream().anyMatch(part -> !part.empty())
                ? all.stream().filter(part -> !part.empty()).toList()
                : all.subList(0, 1);
        Datatype type = parts.get(0).schema().type();
        for (Part part : parts) {
            Datatype other = part.schema().type();
            if (type instanceof Datatype.Text one && other instanceof Datatype.Text two) {
                type = new Datatype.Text(
                        Math.max(one.size(), two.size()),
                        (one.size() >= two.size() ? one : two).padding(),
                        one.utf8() || two.utf8());
            } else if (type instanceof Datatype.VarText one && other instanceof Datatype.VarText two) {
                type = new Datatype.VarText(one.utf8() || two.utf8());
            } else if (!type.equals(other)) {
                throw new H5Exception("the type is "
                        + parts.get(0).having(parts.get(0).schema().type()) + " but " + part.having(other) + "; "
                        + Findings.drop(path));
            }
        }
        return type;
    }

    /** Follows the largest part, unless the rules say otherwise. */
    static DatasetSpec spec(String path, Datatype type, Arrangement arrangement, Rules rules, Findings findings) {
        List<Part> parts =
                arrangement.parts().stream().map(Arrangement.Placed::part).toList();
        Part largest = Collections.max(
                parts, Comparator.comparingLong(part -> part.shape().elements()));
        Schema like = largest.schema();
        Dims shape = arrangement.shape();
        parts.forEach(Part::values);
        if (parts.stream()
                .anyMatch(part ->
                        !part.schema().fill().to(type).equals(like.fill().to(type))
                                || (rules.filters() == null
                                        && !part.schema().filters().equals(like.filters())))) {
            findings.notes.add(path + ": the inputs differ in filters or fill value, so it follows the largest, "
                    + largest.input().path());
        }
        DatasetSpec spec = DatasetSpec.of(type, shape.values());
        if (!like.fill().blank()) {
            spec = spec.withFill(like.fill());
        }
        if (type.variable() && !like.fill().blank()) {
            throw new H5Exception("a fill value of variable length cannot be written; " + Findings.drop(path));
        }
        if (shape.axes() == 0) {
            return spec;
        }
        List<Filter> filters = Objects.requireNonNullElse(rules.filters(), like.filters());
        try {
            Pipeline.requireSupported(filters, true);
        } catch (H5Exception e) {
            throw new H5Exception(e.getMessage() + "; choose others, as with --filters shuffle,gzip:4", e);
        }
        long[] most = shape.values();
        Arrays.setAll(
                most,
                axis -> like.maxShape().get(axis) == Dims.UNLIMITED
                        ? Dims.UNLIMITED
                        : Math.max(most[axis], like.maxShape().get(axis)));
        Dims chunks = rules.chunks() != null && rules.chunks().axes() == shape.axes() ? rules.chunks() : like.chunks();
        if (chunks != null) {
            spec = spec.withChunks(IntStream.range(0, most.length)
                            .mapToLong(
                                    axis -> most[axis] <= 0 ? chunks.get(axis) : Math.min(most[axis], chunks.get(axis)))
                            .toArray())
                    .withMaxShape(most);
        }
        return spec.withFilters(filters.toArray(Filter[]::new));
    }
}
