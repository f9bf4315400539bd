package org.h5collective.internal.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.h5collective.Job;
import org.h5collective.internal.format.source.DecodedChunks;
import org.h5collective.internal.merge.AttributeRule;
import org.h5collective.internal.merge.Glob;
import org.h5collective.internal.merge.Inputs;
import org.h5collective.internal.merge.MergePlan;
import org.h5collective.internal.merge.Rules;
import org.h5collective.model.Access;
import org.h5collective.model.Dims;
import org.h5collective.model.Filter;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Names;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "merge",
        description = "Joins per-rank HDF5, netCDF-4 or .npy files into one. With one input it repacks.")
final class MergeCommand implements Callable<Integer> {
    private static final int LISTED = 20;

    @Parameters(
            paramLabel = "INPUT",
            arity = "1..*",
            description = "Files, joined in natural numeric order; or one @LIST of files, joined in its order.")
    private List<String> inputs = List.of();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "OUT.h5",
            description = "The file to write; needed unless it is a dry run.")
    private @Nullable Path output;

    @Option(names = "--force", description = "Replace the file.")
    private boolean force;

    @Option(names = "--axis", paramLabel = "N", description = "Join along this axis (default: 0).")
    private @Nullable Integer axis;

    @Option(
            names = "--offset-attribute",
            paramLabel = "NAME",
            description = "Place grid tiles by this attribute of the dataset, or of a group above it.")
    private @Nullable String offsetAttribute;

    @Option(
            names = "--filters",
            paramLabel = "LIST",
            description = "As in shuffle,gzip:4, or none (default: those of the inputs).")
    private @Nullable String filters;

    @Option(
            names = "--chunks",
            paramLabel = "N",
            split = ",",
            description = "For datasets with this many axes, as in 64,64.")
    private long @Nullable [] chunks;

    @Option(names = "--once", paramLabel = "GLOB", description = "Copy once what is the same in all inputs.")
    private List<String> once = new ArrayList<>();

    @Option(names = "--first", paramLabel = "GLOB", description = "Copy from the first input, unchecked.")
    private List<String> first = new ArrayList<>();

    @Option(names = "--drop", paramLabel = "GLOB", description = "Leave out.")
    private List<String> drop = new ArrayList<>();

    @Option(names = "--attribute", paramLabel = "PATH@NAME=RULE", description = "first, sum, drop, or a value.")
    private List<String> attributes = new ArrayList<>();

    @Option(names = "--dataset", paramLabel = "PATH", description = "Where .npy inputs go (default: /data).")
    private String npyDataset = "/data";

    @Option(names = "--dry-run", description = "Check all inputs and show the plan, but write nothing.")
    private boolean dryRun;

    @Mixin
    private JobOptions options = new JobOptions();

    @Override
    public Integer call() throws IOException {
        long start = System.nanoTime();
        Path target = output;
        if (target == null && !dryRun) {
            throw options.usage("name the file to write with -o OUT.h5, or make a --dry-run");
        }
        Rules rules = rules();
        List<Path> paths = Inputs.ordered(inputs);
        requireDistinct(paths);
        for (int i = 0; i < paths.size(); i++) {
            boolean listed = dryRun || paths.size() <= LISTED || i < LISTED / 2 || i >= paths.size() - LISTED / 2;
            if (listed) {
                say("input " + i + ": " + paths.get(i));
            } else if (i == LISTED / 2) {
                say("... (--dry-run lists all)");
            }
        }
        Inputs.gaps(paths).forEach(gap -> say("note: " + gap));
        try (DecodedChunks decoded = new DecodedChunks()) {
            MergePlan plan = new MergePlan(paths, rules, decoded);
            plan.notes().forEach(note -> say("note: " + note));
            if (dryRun || target == null) {
                plan.lines().forEach(this::say);
                say("would write " + Sizes.bytes(plan.bytes()) + (target == null ? "" : " to " + target));
            } else {
                options.run(plan.ranks(), target, job -> perform(job, plan, target, start));
            }
        }
        return 0;
    }

    private void perform(Job job, MergePlan plan, Path output, long start) throws IOException {
        try (ProgressBar bar = job.node() == 0 ? new ProgressBar(options.err(), plan.bytes(), job::progress) : null) {
            JobOptions.open(job, output, force ? Access.REPLACE : Access.CREATE, "replace it (--force)", plan::perform);
        } catch (H5Exception e) {
            throw new H5Exception(plan.explain(H5Exception.describe(e)), e);
        }
        options.summarize(job, output, start);
    }

    private Rules rules() {
        if (axis != null && offsetAttribute != null) {
            throw options.usage("--axis and --offset-attribute exclude each other");
        }
        if (chunks != null && Arrays.stream(chunks).anyMatch(length -> length < 1)) {
            throw options.usage("--chunks needs positive lengths");
        }
        try {
            return new Rules(
                    options.atLeast(0, Objects.requireNonNullElse(axis, 0), "--axis"),
                    offsetAttribute,
                    filters == null
                            ? null
                            : filters.equals("none")
                                    ? List.of()
                                    : Arrays.stream(filters.split(",", -1))
                                            .map(String::strip)
                                            .map(Filter::named)
                                            .toList(),
                    chunks == null ? null : Dims.of(chunks),
                    globs(once),
                    globs(first),
                    globs(drop),
                    attributes.stream().map(AttributeRule::parse).toList(),
                    Names.path(npyDataset));
        } catch (H5Exception e) {
            throw options.usage(H5Exception.describe(e));
        }
    }

    private void requireDistinct(List<Path> paths) throws IOException {
        Map<Path, Path> seen = new HashMap<>();
        if (output != null && Files.exists(output)) {
            seen.put(output.toRealPath(), output);
        }
        for (Path path : paths) {
            Path same = Files.exists(path) ? seen.put(path.toRealPath(), path) : null;
            if (same != null) {
                throw new H5Exception(path
                        + (output != null && Files.exists(output) && Files.isSameFile(same, output)
                                ? " is both an input and the output"
                                : " is given twice, also as " + same));
            }
        }
    }

    private static List<Glob> globs(List<String> texts) {
        return texts.stream().map(Glob::new).toList();
    }

    private void say(String line) {
        if (!LocalNodes.isChild()) {
            (dryRun ? options.out() : options.err()).println(Names.printable(line));
        }
    }
}
