package org.h5collective.internal.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import org.h5collective.internal.bench.Workload;
import org.h5collective.internal.format.catalog.Catalog;
import org.h5collective.internal.format.catalog.Dataset;
import org.h5collective.internal.format.catalog.Link;
import org.h5collective.internal.format.catalog.Node;
import org.h5collective.internal.format.io.LocalDisk;
import org.h5collective.internal.format.io.MappedStorage;
import org.h5collective.model.Access;
import org.h5collective.model.Datatype;
import org.h5collective.model.H5Exception;
import org.h5collective.rank.FileCode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "bench",
        description = "Times a workload, from creating the file to closing it, with the data forced to disk.")
final class BenchCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "WORKLOAD",
            completionCandidates = Workloads.class,
            description = "One of: ${COMPLETION-CANDIDATES}.")
    private String name = "";

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "FILE",
            description = "The file to write. The last one written stays.")
    private Path output = Path.of("");

    @Option(names = "--ranks", paramLabel = "N", description = "Ranks (default: 2).")
    private int ranks = 2;

    @Option(names = "--size", paramLabel = "N", description = "The workload's size (default: its own).")
    private long size;

    @Option(names = "--repeats", paramLabel = "N", description = "Runs; the first is cold (default: 4).")
    private int repeats = 4;

    @Option(names = "--force", description = "Replace a file that is not from an earlier benchmark.")
    private boolean force;

    @Option(names = "--json", description = "Print a JSON line for each run.")
    private boolean json;

    @Mixin
    private JobOptions options = new JobOptions();

    static final class Workloads implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Workload.ALL.stream().map(Workload::name).iterator();
        }
    }

    @Override
    public Integer call() throws IOException {
        Workload workload = Workload.ALL.stream()
                .filter(known -> known.name().equals(name))
                .findFirst()
                .orElseThrow(() -> options.usage(
                        "unknown workload \"" + name + "\"; use one of " + String.join(", ", new Workloads())));
        options.atLeast(1, repeats, "--repeats");
        if (size < 0) {
            throw options.usage("--size cannot be negative");
        }
        long n = size > 0 ? size : workload.size();
        if (!force && !LocalNodes.isChild()) {
            requireScratch();
        }
        options.run(options.atLeast(1, ranks, "--ranks"), output, job -> {
            Map<Integer, FileCode> codes = new ConcurrentHashMap<>();
            Workload.Maker setUp = workload.setUp();
            if (setUp != null) {
                job.run(rank -> rank.replace(output, setUp.make(new Workload.Place(rank.number(), ranks, n))));
            }
            job.run(rank ->
                    codes.put(rank.number(), workload.timed().make(new Workload.Place(rank.number(), ranks, n))));
            for (int repeat = 0; repeat < repeats; repeat++) {
                job.run(rank -> {
                    if (rank.number() == 0 && setUp == null) {
                        clear();
                    }
                });
                long start = System.nanoTime();
                job.run(rank -> rank.open(
                        output, setUp == null ? Access.CREATE : Access.READ, requireNonNull(codes.get(rank.number()))));
                double seconds = (System.nanoTime() - start) / 1e9;
                if (job.node() == 0) {
                    print(n, repeat, seconds);
                }
            }
        });
        return 0;
    }

    /** A benchmark deletes its file before each run, so it takes only one that holds nothing but a workload's names. */
    private void requireScratch() {
        try {
            if (Files.exists(output)
                    && Files.size(output) > 0
                    && !Catalog.read(new MappedStorage(output)).root().links().stream()
                            .allMatch(BenchCommand::isWorkload)) {
                throw new H5Exception("it holds other data");
            }
        } catch (IOException | RuntimeException e) {
            throw new H5Exception(
                    output + " is not from a benchmark (" + H5Exception.describe(e) + "); replace it with --force", e);
        }
    }

    private static boolean isWorkload(Link link) {
        Node node = link.node();
        return node != null
                && node.attributes().isEmpty()
                && link.name()
                        .matches(
                                node instanceof Dataset dataset
                                                && dataset.schema().type() instanceof Datatype.Real
                                        ? "data|v\\d+"
                                        : "step\\d+");
    }

    /** Like the peer, starts each run with no old file and nothing left for the disk to do. */
    private void clear() throws IOException {
        Path real = LocalDisk.resolve(output);
        if (Files.isRegularFile(real)) {
            Files.delete(real);
        }
        try (FileChannel folder = FileChannel.open(requireNonNull(real.getParent()))) {
            folder.force(true);
        }
    }

    private void print(long n, int repeat, double seconds) throws IOException {
        long bytes = Files.size(output);
        options.out()
                .println(
                        json
                                ? String.format(
                                        Locale.ROOT,
                                        "{\"workload\": \"%s\", \"ranks\": %d, \"mode\": \"collective\", \"size\": %d, \"seconds\": %.4f, \"fileBytes\": %d}",
                                        name,
                                        ranks,
                                        n,
                                        seconds,
                                        bytes)
                                : String.format(
                                        Locale.ROOT,
                                        "%s, %d ranks, size %d: %.3f s, file %s%s",
                                        name,
                                        ranks,
                                        n,
                                        seconds,
                                        Sizes.bytes(bytes),
                                        repeat == 0 ? " (cold)" : ""));
    }
}
