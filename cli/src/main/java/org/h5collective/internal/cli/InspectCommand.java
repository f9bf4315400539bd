package org.h5collective.internal.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.h5collective.data.Schema;
import org.h5collective.internal.format.catalog.Catalog;
import org.h5collective.internal.format.catalog.Dataset;
import org.h5collective.internal.format.catalog.Group;
import org.h5collective.internal.format.catalog.Link;
import org.h5collective.internal.format.catalog.Node;
import org.h5collective.internal.format.catalog.Scales;
import org.h5collective.internal.format.catalog.Unreadable;
import org.h5collective.internal.format.io.MappedStorage;
import org.h5collective.internal.tiling.Tiling;
import org.h5collective.model.Dims;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Names;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "inspect", description = "Lists the datasets of an HDF5 file.")
final class InspectCommand implements Callable<Integer> {
    private static final int WIDEST = 48;

    @Spec
    private @Nullable CommandSpec command;

    @Parameters(paramLabel = "FILE", description = "An HDF5 or netCDF-4 file.")
    private Path file = Path.of("");

    @Option(
            names = {"-a", "--attributes"},
            description = "Also list groups and attributes.")
    private boolean attributes;

    private final List<List<String>> rows =
            new ArrayList<>(List.of(List.of("PATH", "TYPE", "SHAPE", "LAYOUT", "STORED", "RATIO")));

    @Override
    public Integer call() {
        try {
            list(Catalog.read(new MappedStorage(file)).root(), "/", new HashMap<>());
        } catch (IOException | RuntimeException e) {
            throw H5Exception.in(file, e);
        }
        int[] widths = new int[rows.get(0).size()];
        rows.replaceAll(row -> row.stream().map(Names::printable).toList());
        rows.forEach(row -> IntStream.range(0, row.size() - 1)
                .forEach(column -> widths[column] = Math.max(
                        widths[column], Math.min(WIDEST, row.get(column).length()))));
        PrintWriter out = requireNonNull(command).commandLine().getOut();
        for (List<String> row : rows) {
            out.print(IntStream.range(0, row.size())
                            .mapToObj(column -> row.get(column)
                                    + " "
                                            .repeat(Math.max(
                                                    0,
                                                    widths[column]
                                                            - row.get(column).length())))
                            .collect(Collectors.joining("  "))
                            .stripTrailing()
                    + "\n");
        }
        out.flush();
        return 0;
    }

    private void list(Node node, String path, Map<Node, String> seen) {
        String first = seen.putIfAbsent(node, path);
        if (first != null) {
            rows.add(List.of(path, "the same as " + first));
            return;
        }
        if (node instanceof Dataset dataset) {
            rows.add(
                    Scales.isPlaceholder(dataset)
                            ? List.of(
                                    path, "dimension", dataset.schema().shape().toString(), "no coordinates")
                            : row(path, dataset));
        } else if (node instanceof Unreadable unreadable) {
            rows.add(List.of(path, unreadable.reason()));
        } else if (attributes) {
            rows.add(List.of(path, node.kind()));
        }
        if (attributes) {
            node.attributes()
                    .forEach((name, value) ->
                            rows.add(List.of("  @" + name, value.type().toString(), value.toString())));
            node.unreadableAttributes().forEach((name, reason) -> rows.add(List.of("  @" + name, reason)));
        }
        for (Link link : node instanceof Group group ? group.links() : List.<Link>of()) {
            Node child = link.node();
            String place = Names.child(path, link.name());
            if (child != null) {
                list(child, place, seen);
            } else {
                rows.add(List.of(place, "a link to " + Objects.requireNonNullElse(link.target(), "another file")));
            }
        }
    }

    private static List<String> row(String path, Dataset dataset) {
        Schema schema = dataset.schema();
        Dims chunks = schema.chunks();
        long stored = dataset.storedBytes();
        long[] raw = {chunks == null ? stored : 0};
        if (chunks != null) {
            Tiling tiling = Tiling.chunked(schema.shape(), chunks);
            dataset.forEachChunk(chunk -> raw[0] += schema.bytes() == 0
                    ? 0
                    : tiling.inside(tiling.tileAt(chunk.origin()))
                            * schema.type().size());
        }
        String shape = schema.shape()
                + (schema.maxShape().equals(schema.shape())
                        ? ""
                        : " of " + schema.maxShape().toString().replace("-1", "unlimited"));
        String layout = chunks == null
                ? "contiguous"
                : "chunks " + chunks
                        + schema.filters().stream().map(filter -> " " + filter).collect(Collectors.joining());
        return List.of(
                path,
                schema.type().toString(),
                shape,
                layout,
                Sizes.bytes(stored),
                stored == 0 || schema.filters().isEmpty()
                        ? "-"
                        : String.format(Locale.ROOT, "%.2f", (double) raw[0] / stored));
    }
}
