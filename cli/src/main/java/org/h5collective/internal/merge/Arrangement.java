package org.h5collective.internal.merge;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.h5collective.data.Value;
import org.h5collective.internal.format.catalog.Dataset;
import org.h5collective.internal.format.catalog.Node;
import org.h5collective.internal.format.catalog.Scales;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Names;
import org.jspecify.annotations.Nullable;

/**
 * Where the parts of a dataset go.
 *
 * @param how in words, for the plan
 */
record Arrangement(Dims shape, List<Placed> parts, String how) {
    record Placed(Part part, Dims corner) {}

    static Arrangement of(String path, List<Part> all, Datatype type, Rules rules, Named named, int inputs) {
        List<Part> parts = all.stream().anyMatch(part -> !part.empty())
                ? all.stream().filter(part -> !part.empty()).toList()
                : all;
        Part first = parts.get(0);
        int axes = first.shape().axes();
        boolean takeFirst = Glob.covers(rules.first(), path);
        boolean once = Glob.covers(rules.once(), path);
        if (takeFirst || (inputs == 1 && rules.offsetAttribute() == null)) {
            return single(first, "copied from " + first.input().path());
        }
        if (once || axes == 0) {
            return once(path, once ? all : parts, type);
        }
        if (rules.offsetAttribute() != null) {
            return tiled(path, parts, type, rules.offsetAttribute(), named);
        }
        int axis = rules.axis();
        String scale = null;
        for (int candidate = axes - 1; candidate >= 0; candidate--) {
            String name = named.on(parts, candidate);
            if (name != null && named.axisOf(name) == rules.axis()) {
                if (scale != null) {
                    throw new H5Exception("two of its axes have a joined dimension; keep one copy with --once "
                            + Findings.quoted(Glob.literal(path)));
                }
                scale = name;
                axis = candidate;
            }
        }
        boolean across = scale == null
                && (axis < axes
                        ? named.on(parts, axis) != null
                        : named.on(parts, 0) != null || Scales.isScale(first.dataset()));
        boolean loneScale = scale == null
                && Scales.isScale(first.dataset())
                && parts.stream().allMatch(part -> part.sameAs(first, type));
        if (across || loneScale) {
            return once(path, parts, type);
        }
        if (axis >= axes) {
            throw new H5Exception("it has no axis " + axis + " to be joined along; keep one copy with --once "
                    + Findings.quoted(Glob.literal(path)));
        }
        return joined(path, parts, axis, scale == null ? null : named.starts(scale));
    }

    private static Arrangement single(Part part, String how) {
        return new Arrangement(
                part.shape(), List.of(new Placed(part, Dims.filled(part.shape().axes(), 0))), how);
    }

    private static Arrangement once(String path, List<Part> parts, Datatype type) {
        Part first = parts.get(0);
        for (Part part : parts.subList(1, parts.size())) {
            if (!first.sameAs(part, type)) {
                throw new H5Exception("one copy is to be kept, but it differs between "
                        + first.input().path() + " and " + part.input().path() + "; take the first with --first "
                        + Findings.quoted(Glob.literal(path)) + ", or " + Findings.drop(path));
            }
        }
        return single(first, "copied once");
    }

    /** @param starts for a named dimension, where each input starts, so that all its datasets stay in line */
    private static Arrangement joined(String path, List<Part> parts, int axis, long @Nullable [] starts) {
        Part first = parts.get(0);
        List<Placed> placed = new ArrayList<>();
        long end = 0;
        for (Part part : parts) {
            if (part.shape().axes() != first.shape().axes()
                    || !part.shape().with(axis, 0).equals(first.shape().with(axis, 0))) {
                if (part.empty()) {
                    continue;
                }
                throw new H5Exception("shape " + first.having(first.shape()) + " and " + part.having(part.shape())
                        + " cannot be joined along axis " + axis + "; choose another --axis, or "
                        + Findings.drop(path));
            }
            placed.add(new Placed(
                    part,
                    Dims.filled(first.shape().axes(), 0)
                            .with(
                                    axis,
                                    starts == null ? end : starts[part.input().number()])));
            end += part.shape().get(axis);
        }
        return new Arrangement(
                first.shape().with(axis, starts == null ? end : starts[starts.length - 1]),
                placed,
                parts.size() + " joined along axis " + axis);
    }

    private static Arrangement tiled(String path, List<Part> parts, Datatype type, String attribute, Named named) {
        Part first = parts.get(0);
        if (first.empty()) {
            return single(first, "empty in all inputs");
        }
        long[] shape = new long[first.shape().axes()];
        List<Placed> placed = new ArrayList<>();
        for (Part part : parts) {
            long[] corner = corner(part, attribute, named);
            if (corner == null && Scales.isScale(part.dataset()) && placed.isEmpty()) {
                return once(path, parts, type);
            }
            if (corner == null
                    || corner.length != shape.length
                    || part.shape().axes() != shape.length
                    || Arrays.stream(corner).anyMatch(offset -> offset < 0)) {
                throw new H5Exception(part.input().path() + " does not say where it goes: that takes an attribute "
                        + attribute + ", on it or a group above it, with a whole number from 0 for each of its "
                        + shape.length + " axes; keep one copy with --once " + Findings.quoted(Glob.literal(path))
                        + ", or " + Findings.drop(path));
            }
            Arrays.setAll(
                    shape,
                    axis -> Math.max(
                            shape[axis],
                            Math.addExact(corner[axis], part.shape().get(axis))));
            placed.add(new Placed(part, Dims.of(corner)));
        }
        return new Arrangement(Dims.of(shape), placed, parts.size() + " tiles placed by " + attribute);
    }

    /** The dataset's own offsets, or those that its dimensions have in a larger dataset, or those of a group above it. */
    private static long @Nullable [] corner(Part part, String attribute, Named named) {
        if (part.dataset().attribute(attribute) == null) {
            long[] corner = new long[part.shape().axes()];
            int found = 0;
            for (int axis = 0; axis < corner.length; axis++) {
                String scale = named.on(List.of(part), axis);
                long[] leading = scale == null ? null : offsets(part.input(), named.leaderOf(scale), attribute);
                if (scale != null
                        && leading != null
                        && part.input().catalog().find(named.leaderOf(scale)) instanceof Dataset leader
                        && leading.length == leader.schema().shape().axes()) {
                    corner[axis] = leading[named.axisOf(scale)];
                    found++;
                }
            }
            if (found == corner.length) {
                return corner;
            }
        }
        return offsets(part.input(), part.dataset().path(), attribute);
    }

    private static long @Nullable [] offsets(Input input, String path, String attribute) {
        Node node = input.catalog().find(path);
        Value value = node == null ? null : node.attribute(attribute);
        return value != null
                ? value.asLongs()
                : path.equals("/") ? null : offsets(input, Names.parent(path), attribute);
    }
}
