package org.h5collective.internal.settle;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.h5collective.data.DatasetSpec;
import org.h5collective.data.Schema;
import org.h5collective.data.Value;
import org.h5collective.internal.format.catalog.Dataset;
import org.h5collective.internal.format.catalog.Edit;
import org.h5collective.internal.format.catalog.Node;
import org.h5collective.internal.format.catalog.Scales;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;

/** Makes the datasets that one collective declares, or that its data calls for. */
final class Creation {

    private final Edit edit;
    private final Guesses guesses;
    private final Map<Dataset, Optional<DatasetSpec>> guessed = new HashMap<>();
    private final Set<Dataset> joined = new HashSet<>();
    private final List<Dataset> replaced = new ArrayList<>();

    Creation(Edit edit, Guesses guesses) {
        this.edit = edit;
        this.guesses = guesses;
    }

    /** Whether a dataset was made just large enough for this collective's rows. */
    boolean joined(Dataset dataset) {
        return joined.contains(dataset);
    }

    /** A guess ends when its dataset is replaced or gets values, under whatever name. */
    void keep(List<Settlement.Use> uses) {
        replaced.forEach(guesses.open::remove);
        guesses.open.putAll(guessed);
        for (Settlement.Use use : uses) {
            if (Inference.hasValues(use.shares())) {
                guesses.open.remove(use.dataset());
            }
        }
    }

    /** Makes the dataset at a path, unless it is there for good. A guess or a placeholder gives way to the real thing. */
    void settle(String path, @Nullable Said<DatasetSpec> declared, List<Share> claims) {
        Said<String> asker =
                new Said<>(declared != null ? declared.rank() : claims.get(0).rank(), path);
        Node node = asker.get(path, () -> edit.find(path));
        boolean values = Inference.hasValues(claims);
        Optional<DatasetSpec> guess = guesses.open.get(node);
        if (node instanceof Dataset old
                && guess != null
                && (values || (declared != null && declared.what().type() != null))) {
            make(
                    path,
                    old,
                    guess.isPresent() ? combined(path, new Said<>(asker.rank(), guess.get()), declared, old) : declared,
                    claims);
        } else if (node instanceof Dataset old && Scales.isPlaceholder(old) && (declared != null || values)) {
            make(path, old, declared, claims);
        } else if (node == null) {
            make(path, null, declared, claims);
        } else if (declared != null) {
            declared.at(path, () -> Declaration.requireMatch(declared.what(), Settlement.dataset(node)));
        }
    }

    /** An earlier declaration and a present one, for a dataset that may have been resized between them. */
    private static Said<DatasetSpec> combined(
            String path, Said<DatasetSpec> earlier, @Nullable Said<DatasetSpec> declared, Dataset old) {
        Dims shape = old.schema().shape();
        Declaration both =
                new Declaration(path, new Said<>(earlier.rank(), earlier.what().withShape(shape)));
        if (declared != null) {
            both.add(
                    earlier.what().shape().equals(declared.what().shape())
                            ? new Said<>(declared.rank(), declared.what().withShape(shape))
                            : declared);
        }
        return both.merged();
    }

    private void make(String path, @Nullable Dataset old, @Nullable Said<DatasetSpec> stated, List<Share> claims) {
        Said<DatasetSpec> word = stated != null ? stated : undeclared(path, old, claims);
        if (word == null) {
            return;
        }
        DatasetSpec spec = word.what();
        boolean guessing = spec.type() == null && !Inference.hasValues(claims);
        Datatype type = spec.type() != null
                ? spec.type()
                : guessing ? holding(spec.fill(), Inference.type(path, claims)) : Inference.type(path, claims);
        boolean joins = Inference.joins(claims);
        Dims shape =
                joins && spec.shape().axes() > 0 ? Inference.append(spec.shape().with(0, 0), claims) : spec.shape();
        word.at(path, () -> {
            if (joins && (shape.axes() == 0 || (spec.shape().get(0) != 0 && !shape.equals(spec.shape())))) {
                throw new H5Exception("it is declared with shape " + spec.shape() + " but the joined rows make " + shape
                        + "; declare it with 0 rows");
            }
            Schema schema = Schemas.of(spec.withShape(shape), type);
            Dataset dataset = old == null ? edit.dataset(path, schema) : edit.replace(old, schema);
            if (old != null) {
                replaced.add(old);
                new Dimensions(edit).follow(dataset, path);
            }
            if (joins) {
                joined.add(dataset);
            }
            if (guessing) {
                guessed.put(dataset, stated == null ? Optional.empty() : Optional.of(spec));
            }
        });
    }

    /** A dataset that has elements keeps its shape; for an empty one, even that was a guess. */
    private static @Nullable Said<DatasetSpec> undeclared(String path, @Nullable Dataset old, List<Share> claims) {
        Said<DatasetSpec> inferred = old != null && old.schema().bytes() > 0 ? null : Inference.spec(path, claims);
        if (old == null
                || (inferred != null
                        && (old.schema().chunks() == null || inferred.what().maxShape() != null))) {
            return inferred;
        }
        DatasetSpec same = inferred != null
                ? inferred.what()
                : DatasetSpec.of(old.schema().shape().values());
        return new Said<>(claims.get(0).rank(), old.schema().chunks() == null ? same : same.appendable());
    }

    /** A mere guess must not refuse the fill value. */
    private static Datatype holding(@Nullable Value fill, Datatype guess) {
        try {
            Schemas.fill(fill, guess);
            return guess;
        } catch (H5Exception e) {
            return requireNonNull(fill).type();
        }
    }
}
