package org.h5collective.internal.merge;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.h5collective.internal.format.catalog.Dataset;
import org.h5collective.model.Dims;
import org.jspecify.annotations.Nullable;

/**
 * The named dimensions of all inputs. The datasets with the most axes say which dimensions are joined, and all others
 * follow them, whichever of their axes that is.
 */
final class Named {
    /** For each scale, by path: the axis on which the first such dataset has it, and that dataset's path. */
    private final Map<String, Map.Entry<Integer, String>> leaders = new HashMap<>();
    /** For each scale, its length in each input. */
    private final Map<String, long[]> lengths = new HashMap<>();

    Named(Collection<List<Part>> datasets, int inputs) {
        datasets.stream()
                .flatMap(List::stream)
                .sorted(Comparator.comparingInt(part -> -part.shape().axes()))
                .forEach(part -> {
                    for (Dataset.Attachment attachment : part.dataset().scales()) {
                        Dims scale = attachment.scale().schema().shape();
                        String path = attachment.scale().path();
                        leaders.putIfAbsent(
                                path,
                                Map.entry(attachment.axis(), part.dataset().path()));
                        long[] known = lengths.computeIfAbsent(path, unused -> new long[inputs]);
                        known[part.input().number()] = Math.max(
                                known[part.input().number()],
                                Math.max(part.shape().get(attachment.axis()), scale.axes() == 1 ? scale.get(0) : 0));
                    }
                });
    }

    /** The path of a scale on an axis of a dataset, which may be the dataset itself. */
    @Nullable
    String on(List<Part> parts, int axis) {
        String own = parts.get(0).dataset().path();
        if (axis == 0 && leaders.containsKey(own) && parts.get(0).shape().axes() == 1) {
            return own;
        }
        return parts.stream()
                .flatMap(part -> part.dataset().scales().stream())
                .filter(scale -> scale.axis() == axis)
                .map(scale -> scale.scale().path())
                .findFirst()
                .orElse(null);
    }

    int axisOf(String scale) {
        return requireNonNull(leaders.get(scale)).getKey();
    }

    String leaderOf(String scale) {
        return requireNonNull(leaders.get(scale)).getValue();
    }

    /** Where each input starts along a joined dimension, and where the last one ends. */
    long[] starts(String scale) {
        long[] each = requireNonNull(lengths.get(scale));
        long[] starts = new long[each.length + 1];
        for (int input = 0; input < each.length; input++) {
            starts[input + 1] = starts[input] + each[input];
        }
        return starts;
    }
}
