package org.h5collective.rank;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.h5collective.data.Data;
import org.h5collective.data.DatasetSpec;
import org.h5collective.data.Value;
import org.h5collective.internal.memory.Direction;
import org.h5collective.internal.protocol.Change;
import org.h5collective.internal.protocol.Offer;
import org.h5collective.internal.protocol.Request;
import org.h5collective.internal.worker.ClaimBuilder;
import org.h5collective.internal.worker.Line;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Names;
import org.h5collective.model.Overlap;
import org.h5collective.model.Selection;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part of a collective: any number of blocks for any number of datasets, or nothing at all. One rank's word
 * is enough for a change of structure. Whatever the order of the calls here, deletions come first, then groups,
 * datasets, links, new shapes and attributes, and then the values.
 *
 * <p>Nothing is copied. Leave the arrays alone until {@link #run} returns or the stage of {@link #runAsync} completes.
 */
public final class Collective implements Transfers<Collective, Collective> {
    private final SharedFile file;
    private final Line line;
    private final boolean independent;
    private final List<Change> changes = new ArrayList<>();
    private final Map<String, ClaimBuilder> writes = new LinkedHashMap<>();
    private final Map<String, ClaimBuilder> reads = new LinkedHashMap<>();
    private Overlap overlap = Overlap.MUST_AGREE;
    private @Nullable String refusal;
    private boolean begun;
    private boolean started;

    Collective(SharedFile file, Line line, boolean independent) {
        this.file = file;
        this.line = line;
        this.independent = independent;
    }

    /** Declares a dataset. The groups above it appear as needed. */
    public Collective declare(String path, DatasetSpec spec) {
        return change(path, at -> new Change.Declare(at, spec));
    }

    public Collective group(String path) {
        return change(path, Change.MakeGroup::new);
    }

    /** Sets an attribute. A path at which there is nothing becomes a group. */
    public Collective attribute(String path, String name, Value value) {
        return change(path, at -> new Change.SetAttribute(at, Names.checked(name), value));
    }

    public Collective attribute(String path, String name, long value) {
        return attribute(path, name, Value.of(value));
    }

    public Collective attribute(String path, String name, double value) {
        return attribute(path, name, Value.of(value));
    }

    public Collective attribute(String path, String name, String value) {
        return attribute(path, name, Value.of(value));
    }

    public Collective removeAttribute(String path, String name) {
        return change(path, at -> new Change.SetAttribute(at, name, null));
    }

    /** Grows or shrinks a dataset within its maximum shape. New space reads as the fill value. */
    public Collective resize(String path, long... shape) {
        return change(path, at -> new Change.Resize(at, Dims.of(shape)));
    }

    /** Makes a soft link: a name that stands for another path, which need not exist. */
    public Collective link(String path, String target) {
        return change(path, at -> new Change.MakeLink(at, Names.checked(target), false));
    }

    /** Gives an existing object another name. */
    public Collective hardLink(String path, String target) {
        return change(path, at -> new Change.MakeLink(at, Names.path(target), true));
    }

    /** Stores a datatype under a name. */
    public Collective nameType(String path, Datatype type) {
        return change(path, at -> new Change.NameType(at, type));
    }

    /** Attaches an existing dimension scale to an axis. {@link DatasetSpec#withDimensions} is the usual way. */
    public Collective attachScale(String path, int axis, String scale) {
        return change(path, at -> new Change.AttachScale(at, axis, Names.path(scale)));
    }

    /** Removes a name. An object goes with its last name, and its space is used again. */
    public Collective delete(String path) {
        return change(path, Change.Delete::new);
    }

    /** Sets the rule for overlapping blocks. One rank's word is enough. */
    public Collective overlap(Overlap rule) {
        overlap = rule;
        return this;
    }

    @Override
    public Collective write(String path, Selection selection, Data values) {
        return block(writes, Direction.GATHER, path, selection, values);
    }

    @Override
    public Collective read(String path, Selection selection, Data into) {
        return block(reads, Direction.SCATTER, path, selection, into);
    }

    @Override
    public Collective append(String path, Data rows) {
        return write(path, Selection.append(), rows);
    }

    @Override
    public Collective join(String path, Data rows) {
        return write(path, Selection.join(), rows);
    }

    /**
     * Takes part in the collective and waits for its end.
     *
     * @throws CollectiveException on all ranks alike. If no value had moved, nothing has changed and the file stays
     *     usable; otherwise the file has failed and stands at its last commit
     */
    public Outcome run() {
        Request.Transfer request = request();
        return new Outcome(request.claims(), file.call(request, offer()));
    }

    /**
     * Takes part without waiting. A rank's calls are served in order. A failure that is not seen through {@code join},
     * {@code get}, {@code handle} or {@code exceptionally} fails the file at the next commit.
     */
    public CompletionStage<Outcome> runAsync() {
        return file.callAsync(request(), offer());
    }

    private Collective change(String path, Function<String, Change> change) {
        requireUnstarted();
        begin(path);
        try {
            changes.add(change.apply(Names.path(path)));
        } catch (H5Exception e) {
            refuse(path, e);
        }
        return this;
    }

    private Collective block(
            Map<String, ClaimBuilder> claims, Direction direction, String path, Selection selection, Data data) {
        requireUnstarted();
        begin(path);
        try {
            ClaimBuilder known = claims.get(path);
            (known != null ? known : claims.computeIfAbsent(Names.path(path), at -> new ClaimBuilder(at, direction)))
                    .add(selection, data);
        } catch (H5Exception e) {
            refuse(path, e);
        }
        return this;
    }

    private void begin(String path) {
        if (!begun) {
            begun = true;
            file.unrun.put(this, path);
        }
    }

    /** A mistake travels with the request, so that all ranks get the same outcome. */
    private void refuse(String path, H5Exception mistake) {
        if (refusal == null) {
            refusal = "rank " + line.rank() + ", " + Names.printable(path.substring(0, Math.min(path.length(), 200)))
                    + ": " + mistake.getMessage();
        }
    }

    private Request.Transfer request() {
        requireUnstarted();
        started = true;
        file.unrun.remove(this);
        return new Request.Transfer(changes, each(ClaimBuilder::build), overlap, independent, refusal);
    }

    private @Nullable Offer offer() {
        return writes.isEmpty() && reads.isEmpty() ? null : new Offer(line.analysis(), each(ClaimBuilder::part));
    }

    private <T> List<T> each(Function<ClaimBuilder, T> part) {
        List<T> parts = new ArrayList<>(writes.size() + reads.size());
        writes.values().forEach(claim -> parts.add(part.apply(claim)));
        reads.values().forEach(claim -> parts.add(part.apply(claim)));
        return parts;
    }

    private void requireUnstarted() {
        if (started) {
            throw new H5Exception("this collective has been run; start another with collective()");
        }
    }
}
