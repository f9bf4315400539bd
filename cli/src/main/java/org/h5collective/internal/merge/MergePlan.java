package org.h5collective.internal.merge;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.h5collective.data.DatasetSpec;
import org.h5collective.data.Value;
import org.h5collective.internal.format.catalog.Group;
import org.h5collective.internal.format.catalog.NamedType;
import org.h5collective.internal.format.catalog.Node;
import org.h5collective.internal.format.catalog.Scales;
import org.h5collective.internal.format.source.DecodedChunks;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.H5Exception;
import org.h5collective.rank.Collective;
import org.h5collective.rank.SharedFile;

/** A merge that has been checked in full. Each input is a rank, and a dataset that it lacks is an empty selection. */
public final class MergePlan {
    /** Beyond this, neighbouring inputs share a rank. */
    private static final int MAX_RANKS = 2048;

    private final List<Path> paths;
    private final Findings findings = new Findings();
    private final List<String> lines = new ArrayList<>();
    private final Map<Integer, List<Consumer<Collective>>> parts = new HashMap<>();
    private long bytes;

    /** @throws Problems with every conflict at once */
    public MergePlan(List<Path> paths, Rules rules, DecodedChunks decoded) {
        this.paths = paths;
        Union union = new Union(rules, findings);
        for (int i = 0; i < paths.size(); i++) {
            try {
                union.add(Input.open(i, paths.get(i), rules.npyDataset(), decoded));
            } catch (RuntimeException e) {
                findings.problems.add(H5Exception.in(paths.get(i), e).getMessage());
            }
        }
        Map<String, List<Part>> datasets = union.datasets();
        Named named = new Named(datasets.values(), paths.size());
        datasets.forEach(
                (path, shares) -> findings.check(path, () -> dataset(path, shares, rules, named, datasets.keySet())));
        Attributes attributes = new Attributes(rules, findings);
        union.objects.forEach((path, nodes) -> {
            Node node = nodes.values().iterator().next();
            if (node instanceof Group) {
                add(0, collective -> collective.group(path));
            }
            if (node instanceof NamedType type) {
                add(0, collective -> collective.nameType(path, type.type()));
            }
            attributes
                    .merge(path, nodes)
                    .forEach((name, value) -> add(0, collective -> collective.attribute(path, name, value)));
        });
        union.aliases.forEach((path, alias) -> add(
                0,
                alias.hard()
                        ? collective -> collective.hardLink(path, alias.target())
                        : collective -> collective.link(path, alias.target())));
        if (findings.problems.isEmpty()) {
            requireAllUsed(rules, attributes, datasets.values());
        }
        if (!findings.problems.isEmpty()) {
            throw new Problems(findings.problems);
        }
    }

    public int ranks() {
        return Math.min(paths.size(), MAX_RANKS);
    }

    public long bytes() {
        return bytes;
    }

    /** What becomes of each dataset. */
    public List<String> lines() {
        return lines;
    }

    public List<String> notes() {
        return findings.notes;
    }

    public void perform(int rank, SharedFile file) {
        Collective collective = file.collective();
        parts.getOrDefault(rank, List.of()).forEach(part -> part.accept(collective));
        collective.run();
    }

    /** A message of the engine, with files in place of ranks. */
    public String explain(String message) {
        return Pattern.compile("\\brank (\\d{1,4})\\b")
                .matcher(message)
                .replaceAll(rank -> {
                    int first = (int) ((Long.parseLong(rank.group(1)) * paths.size() + ranks() - 1) / ranks());
                    return Matcher.quoteReplacement(
                            first >= paths.size()
                                    ? rank.group()
                                    : paths.get(first) + (paths.size() > ranks() ? " or an input just after it" : ""));
                })
                .replace(", unless the highest rank is to win", "");
    }

    private void dataset(String path, List<Part> shares, Rules rules, Named named, Set<String> kept) {
        Datatype type = Stored.type(
                path,
                Glob.covers(rules.first(), path)
                        ? shares.stream()
                                .filter(part -> !part.empty())
                                .findFirst()
                                .map(List::of)
                                .orElse(shares)
                        : shares);
        Arrangement arrangement = Arrangement.of(path, shares, type, rules, named, paths.size());
        DatasetSpec spec = Stored.spec(path, type, arrangement, rules, findings);
        Value fill = Objects.requireNonNullElse(spec.fill(), Value.zero(type)).to(type);
        add(0, collective -> collective.declare(path, spec));
        long covered = 0;
        for (Arrangement.Placed placed : arrangement.parts()) {
            Part part = placed.part();
            boolean sameFill = part.schema().fill().blank()
                    ? fill.blank()
                    : part.schema().fill().to(type).equals(fill);
            covered += part.shape().elements();
            if (!part.empty()) {
                add(
                        (int) ((long) part.input().number() * ranks() / paths.size()),
                        collective -> part.write(collective, path, placed.corner(), sameFill));
            }
        }
        shares.stream()
                .flatMap(part -> part.dataset().scales().stream())
                .map(scale -> Map.entry(scale.axis(), scale.scale().path()))
                .distinct()
                .filter(scale -> kept.contains(scale.getValue()))
                .forEach(scale -> add(0, collective -> collective.attachScale(path, scale.getKey(), scale.getValue())));
        if (covered < spec.shape().elements()
                && !Scales.isPlaceholder(shares.get(0).dataset())) {
            findings.notes.add(path + ": the inputs do not cover all of it, and the rest reads as the fill value");
        }
        bytes += covered * type.size();
        lines.add(path + ": " + type + " " + spec.shape() + ", " + arrangement.how()
                + (spec.chunks() == null ? "" : ", chunks " + spec.chunks())
                + (spec.filters() == null || spec.filters().isEmpty() ? "" : ", filters " + spec.filters()));
    }

    private void requireAllUsed(Rules rules, Attributes attributes, Collection<List<Part>> datasets) {
        attributes.requireAllUsed();
        Stream.of(rules.once(), rules.first(), rules.drop())
                .flatMap(List::stream)
                .filter(glob -> !glob.used())
                .forEach(glob -> findings.problems.add("the pattern " + glob + " matches nothing in any input"));
        Dims chunks = rules.chunks();
        if (chunks != null
                && datasets.stream().noneMatch(shares -> shares.get(0).shape().axes() == chunks.axes())) {
            findings.problems.add("--chunks has " + chunks.axes() + " lengths, but no dataset has that many axes");
        }
    }

    private void add(int rank, Consumer<Collective> part) {
        parts.computeIfAbsent(rank, unused -> new ArrayList<>()).add(part);
    }
}
