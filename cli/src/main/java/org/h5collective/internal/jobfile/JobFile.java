package org.h5collective.internal.jobfile;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.h5collective.data.Data;
import org.h5collective.data.Value;
import org.h5collective.internal.format.source.DecodedChunks;
import org.h5collective.internal.protocol.Topology;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Names;
import org.h5collective.model.Overlap;
import org.h5collective.model.Selection;
import org.h5collective.rank.Collective;
import org.h5collective.rank.SharedFile;

/** A job file, read and checked in full before anything is written. */
public final class JobFile {
    /** For each step, what each rank adds to its collective. Rank 0 speaks for the structure. */
    private final List<Map<Integer, List<Consumer<Collective>>>> steps = new ArrayList<>();

    private final int ranks;
    private final Sources sources;

    private JobFile(Json job, Sources sources) {
        long count = job.object("ranks", "steps").get("ranks").count();
        if (count < 1 || count > Topology.MAX_RANKS) {
            throw job.get("ranks").expected("1 to " + Topology.MAX_RANKS + " ranks");
        }
        this.ranks = (int) count;
        this.sources = sources;
        job.get("steps").items().forEach(this::step);
    }

    /** Reads a job that will write {@code output}, which therefore cannot be a source. */
    public static JobFile read(Path path, Path output, DecodedChunks decoded) throws IOException {
        if (Files.exists(output) && Files.isSameFile(path, output)) {
            throw new H5Exception("the output cannot be the job file itself");
        }
        return new JobFile(Json.read(path), new Sources(path, output, decoded));
    }

    public int ranks() {
        return ranks;
    }

    /** Does one rank's part. A rank with nothing to say in a step just waits for its commit. */
    public void perform(int rank, SharedFile file) {
        for (int step = 0; step < steps.size(); step++) {
            if (step > 0) {
                file.commit();
            }
            List<Consumer<Collective>> parts = steps.get(step).get(rank);
            if (parts != null) {
                Collective collective = file.collective();
                parts.forEach(part -> part.accept(collective));
                collective.run();
            }
        }
    }

    private void step(Json step) {
        step.object("delete", "groups", "datasets", "links", "resize", "attributes", "writes", "overlap");
        Map<Integer, List<Consumer<Collective>>> parts = new HashMap<>(Map.of(0, structure(step)));
        List<Json> writes = step.items("writes");
        writes.forEach(write -> write.object("rank", "dataset", "select", "values", "from"));
        Set<String> real = writes.stream()
                .filter(write -> write.has("values")
                        && Literals.hasFloat(write.get("values").node()))
                .map(write -> path(write.get("dataset")))
                .collect(Collectors.toSet());
        for (Json write : writes) {
            long rank = write.get("rank").count();
            if (rank >= ranks) {
                throw write.get("rank").expected("a rank from 0 to " + (ranks - 1));
            }
            if (write.has("values") && write.has("from")) {
                throw write.mistake("a write has \"values\" or \"from\", not both");
            }
            String path = path(write.get("dataset"));
            Data data = write.has("values")
                    ? Literals.data(write.get("values"), real.contains(path))
                    : write.find("from")
                            .map(from -> from.as(() -> sources.open(from.text())))
                            .orElse(Data.none());
            Selection selection = Specs.selection(write.get("select"), data);
            parts.computeIfAbsent((int) rank, unused -> new ArrayList<>())
                    .add(collective -> collective.write(path, selection, data));
        }
        steps.add(parts);
    }

    private static List<Consumer<Collective>> structure(Json step) {
        List<Consumer<Collective>> parts = new ArrayList<>();
        step.items("delete").stream()
                .map(JobFile::path)
                .forEach(path -> parts.add(collective -> collective.delete(path)));
        step.items("groups").stream()
                .map(JobFile::path)
                .forEach(path -> parts.add(collective -> collective.group(path)));
        each(
                step.members("datasets"),
                Specs::dataset,
                (path, spec) -> parts.add(collective -> collective.declare(path, spec)));
        each(
                step.members("links"),
                Json::text,
                (path, target) -> parts.add(collective -> collective.link(path, target)));
        each(
                step.members("resize"),
                Json::counts,
                (path, shape) -> parts.add(collective -> collective.resize(path, shape)));
        each(
                step.members("attributes"),
                Json::members,
                (path, attributes) -> attributes.forEach((name, json) -> {
                    Value value = json.node().isNull() ? null : Specs.value(json);
                    parts.add(
                            value == null
                                    ? collective -> collective.removeAttribute(path, name)
                                    : collective -> collective.attribute(path, name, value));
                }));
        step.find("overlap").ifPresent(json -> {
            Overlap rule = switch (json.text()) {
                case "must-agree" -> Overlap.MUST_AGREE;
                case "highest-rank-wins" -> Overlap.HIGHEST_RANK_WINS;
                default -> throw json.expected("must-agree or highest-rank-wins");
            };
            parts.add(collective -> collective.overlap(rule));
        });
        return parts;
    }

    private static <T> void each(Map<String, Json> byPath, Function<Json, T> reader, BiConsumer<String, T> action) {
        byPath.forEach((path, json) -> action.accept(json.as(() -> Names.path(path)), reader.apply(json)));
    }

    private static String path(Json json) {
        return json.as(() -> Names.path(json.text()));
    }
}
