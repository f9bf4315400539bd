package org.h5collective.internal.settle;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.h5collective.data.Schema;
import org.h5collective.internal.format.catalog.Catalog;
import org.h5collective.internal.format.catalog.Dataset;
import org.h5collective.internal.format.catalog.Edit;
import org.h5collective.internal.format.catalog.Group;
import org.h5collective.internal.format.catalog.Link;
import org.h5collective.internal.format.catalog.Node;
import org.h5collective.internal.format.catalog.Scales;
import org.h5collective.internal.format.filter.Pipeline;
import org.h5collective.internal.memory.Conversion;
import org.h5collective.internal.protocol.Change;
import org.h5collective.internal.protocol.Claim;
import org.h5collective.internal.protocol.Request;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Names;
import org.jspecify.annotations.Nullable;

/** One collective's changes to the catalog. They stand from {@link #apply} on, until they are kept or undone. */
public final class Settlement {
    /** A dataset, and the claims on it that have values or must be checked. */
    public record Use(Dataset dataset, boolean read, List<Share> shares) {}

    private final Creation creation;
    private final Edit edit;
    private final Statements statements = new Statements();
    private final Map<String, List<Share>> shares = new LinkedHashMap<>();
    private final Map<Dataset, Dims> shrunk = new LinkedHashMap<>();
    private final List<Use> uses = new ArrayList<>();

    public Settlement(Catalog catalog, Guesses guesses) {
        this.edit = new Edit(catalog);
        this.creation = new Creation(edit, guesses);
    }

    /**
     * Takes a rank's part, in rank order.
     *
     * @return for each claim, the row at which {@link #apply} puts its appended blocks
     */
    public long[] add(int rank, long request, Request.Transfer transfer) {
        long[] firstRows = new long[transfer.claims().size()];
        transfer.changes().forEach(change -> statements.add(rank, change));
        for (int number = 0; number < firstRows.length; number++) {
            Claim claim = transfer.claims().get(number);
            shares.computeIfAbsent(claim.path(), path -> new ArrayList<>())
                    .add(new Share(rank, request, number, claim, firstRows));
        }
        return firstRows;
    }

    public List<Use> apply() {
        List<Runnable> deletions = new ArrayList<>();
        statements.each(Change.Delete.class, delete -> deletions.add(deletion(delete.path())));
        deletions.forEach(Runnable::run);
        statements.each(Change.MakeGroup.class, group -> edit.group(group.path()));
        statements.declarations.forEach((path, declaration) ->
                creation.settle(path, declaration.merged(), shares.getOrDefault(path, List.of())));
        shares.forEach((path, claims) -> {
            if (!statements.declarations.containsKey(path)) {
                creation.settle(path, null, claims);
            }
        });
        nameDimensions(true);
        nameDimensions(false);
        statements.each(Change.NameType.class, named -> edit.namedType(named.path(), named.type()));
        statements.each(Change.MakeLink.class, this::link);
        statements.each(Change.AttachScale.class, this::attach);
        statements.each(Change.Resize.class, resize -> resize(dataset(resize.path()), resize.shape()));
        statements.each(Change.SetAttribute.class, this::attribute);
        byDataset().forEach((dataset, claims) -> uses.add(use(dataset, claims)));
        return uses;
    }

    /** The datasets that were cut, each with its shape before any append. */
    public Map<Dataset, Dims> shrunk() {
        return shrunk;
    }

    public void keep() {
        edit.keep();
        creation.keep(uses);
    }

    public void undo() {
        edit.undo();
    }

    private Runnable deletion(String path) {
        if (!(edit.find(Names.parent(path)) instanceof Group group) || group.link(Names.last(path)) == null) {
            throw new H5Exception("there is nothing to delete");
        }
        Link link = requireNonNull(group.link(Names.last(path)));
        return () -> {
            if (group.link(link.name()) != null) {
                edit.unlink(group, link);
            }
        };
    }

    private void attribute(Change.SetAttribute set) {
        Node node = edit.find(set.path());
        if (node == null && set.value() == null) {
            throw new H5Exception("there is nothing to remove the attribute " + set.name() + " from");
        }
        edit.setAttribute(node != null ? node : edit.group(set.path()), set.name(), set.value());
    }

    private void nameDimensions(boolean coordinates) {
        statements.declarations.forEach((path, declaration) -> {
            List<String> names = declaration.merged().what().dimensions();
            if (names != null
                    && !names.isEmpty()
                    && Dimensions.isCoordinate(path, names) == coordinates
                    && Scales.names(dataset(path)).isEmpty()) {
                declaration.merged().at(path, () -> new Dimensions(edit).name(dataset(path), path, names));
            }
        });
    }

    private void link(Change.MakeLink link) {
        Link present = edit.find(Names.parent(link.path())) instanceof Group group
                ? group.link(Names.last(link.path()))
                : null;
        if (link.hard()) {
            Node target = edit.find(link.target());
            if (target == null) {
                throw new H5Exception("there is nothing at " + link.target() + " to link to");
            }
            edit.link(link.path(), target);
        } else if (present == null || !link.target().equals(present.target())) {
            edit.softLink(link.path(), link.target());
        }
    }

    private void attach(Change.AttachScale attach) {
        Dataset dataset = dataset(attach.path());
        Dataset scale = dataset(attach.scale());
        if (attach.axis() < 0 || attach.axis() >= dataset.schema().shape().axes() || dataset == scale) {
            throw new H5Exception("axis " + attach.axis() + " cannot have the scale " + attach.scale());
        }
        edit.attach(new Dataset.Attachment(dataset, attach.axis(), scale));
    }

    private void resize(Dataset dataset, Dims shape) {
        Schema schema = dataset.schema();
        if (shape.equals(schema.shape())) {
            return;
        }
        if (schema.chunks() == null) {
            throw new H5Exception("a contiguous dataset keeps its shape " + schema.shape() + " and cannot become "
                    + shape + "; declare it with a maxShape");
        }
        Schemas.requireShape(shape, schema.maxShape(), schema.type());
        if (IntStream.range(0, shape.axes())
                .anyMatch(axis -> shape.get(axis) < schema.shape().get(axis))) {
            Pipeline.requireSupported(schema.filters(), true);
            shrunk.put(dataset, shape);
        }
        edit.reshape(dataset, shape);
    }

    private Map<Dataset, List<Share>> byDataset() {
        Map<Dataset, List<Share>> byDataset = new LinkedHashMap<>();
        shares.forEach((path, claims) -> {
            if (edit.find(path) instanceof Dataset dataset) {
                byDataset.merge(
                        dataset,
                        claims,
                        (some, more) -> Stream.concat(some.stream(), more.stream())
                                .sorted(Comparator.comparingInt(Share::rank))
                                .toList());
            } else {
                claims.stream()
                        .filter(share -> share.claim().values() > 0)
                        .findFirst()
                        .ifPresent(share -> new Said<>(share.rank(), path).at(path, () -> dataset(path)));
            }
        });
        return byDataset;
    }

    private Use use(Dataset dataset, List<Share> claims) {
        Share first = Inference.firstWithValues(claims);
        boolean read = first.claim().read();
        Datatype type = dataset.schema().type();
        for (Share share : claims) {
            if (share.claim().values() == 0) {
                continue;
            }
            if (share.claim().read() != read) {
                throw share.refusal("one collective cannot both read and write a dataset, as this rank and rank "
                        + first.rank() + " do");
            }
            new Said<>(share.rank(), share).at(share.claim().path(), () -> {
                Pipeline.requireSupported(dataset.schema().filters(), !read);
                for (Datatype given : share.claim().types()) {
                    if (read) {
                        Conversion.between(type, given);
                    } else {
                        Conversion.requireWritable(given, type);
                    }
                }
            });
        }
        if (!creation.joined(dataset)) {
            if (Inference.joins(claims)) {
                throw first.refusal(
                        "a join makes a new dataset, but this one exists; append to it, or delete it first");
            }
            Dims shape = Inference.append(dataset.schema().shape(), claims);
            new Said<>(first.rank(), shape).at(first.claim().path(), () -> resize(dataset, shape));
        }
        return new Use(dataset, read, claims);
    }

    private Dataset dataset(String path) {
        return dataset(edit.find(path));
    }

    static Dataset dataset(@Nullable Node node) {
        if (node instanceof Dataset dataset) {
            return dataset;
        }
        throw new H5Exception(
                node == null
                        ? "there is no such dataset; some rank must declare it"
                        : "it is a " + node.kind() + ", not a dataset");
    }
}
