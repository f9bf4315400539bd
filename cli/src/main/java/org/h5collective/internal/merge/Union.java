package org.h5collective.internal.merge;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.h5collective.internal.format.catalog.Dataset;
import org.h5collective.internal.format.catalog.Group;
import org.h5collective.internal.format.catalog.Link;
import org.h5collective.internal.format.catalog.NamedType;
import org.h5collective.internal.format.catalog.Node;
import org.h5collective.internal.format.catalog.Unreadable;
import org.h5collective.model.Names;

/** All that the inputs hold, by path. */
final class Union {
    /** A second name of an object, or a soft link. */
    record Alias(String target, boolean hard) {
        @Override
        public String toString() {
            return "link to " + target;
        }
    }

    final Map<String, Map<Input, Node>> objects = new LinkedHashMap<>();
    final Map<String, Alias> aliases = new LinkedHashMap<>();
    /** What stands at each path, in words, and the first input that has it. */
    private final Map<String, Map.Entry<String, Input>> kinds = new HashMap<>();

    private final Set<String> disputed = new HashSet<>();
    private final Rules rules;
    private final Findings findings;

    Union(Rules rules, Findings findings) {
        this.rules = rules;
        this.findings = findings;
    }

    void add(Input input) {
        add(input, input.catalog().root(), "/", new HashMap<>());
    }

    Map<String, List<Part>> datasets() {
        Map<String, List<Part>> datasets = new LinkedHashMap<>();
        objects.forEach((path, nodes) -> nodes.forEach((input, node) -> {
            if (node instanceof Dataset dataset) {
                datasets.computeIfAbsent(path, unused -> new ArrayList<>()).add(new Part(input, dataset));
            }
        }));
        return datasets;
    }

    private void add(Input input, Node node, String path, Map<Node, String> seen) {
        String earlier = seen.putIfAbsent(node, path);
        if (earlier != null) {
            alias(input, path, new Alias(earlier, true));
        } else if (node instanceof Unreadable unreadable) {
            refuse(path, input.path() + ": " + unreadable.reason());
        } else if (agrees(input, path, node instanceof NamedType named ? "type " + named.type() : node.kind())) {
            objects.computeIfAbsent(path, unused -> new LinkedHashMap<>()).put(input, node);
            for (Link link : node instanceof Group group ? group.links() : List.<Link>of()) {
                String place = Names.child(path, link.name());
                Node child = link.node();
                String target = link.target();
                if (Glob.covers(rules.drop(), place)) {
                    continue;
                }
                if (child != null) {
                    add(input, child, place, seen);
                } else if (target != null) {
                    alias(input, place, new Alias(target, false));
                } else {
                    refuse(place, input.path() + ": an external link cannot be copied");
                }
            }
        }
    }

    private void alias(Input input, String path, Alias alias) {
        if (agrees(input, path, alias.toString())) {
            aliases.put(path, alias);
        }
    }

    private boolean agrees(Input input, String path, String kind) {
        Map.Entry<String, Input> known = kinds.computeIfAbsent(path, unused -> Map.entry(kind, input));
        if (!known.getKey().equals(kind)) {
            refuse(
                    path,
                    "it is a " + known.getKey() + " in " + known.getValue().path() + " but a " + kind + " in "
                            + input.path());
        }
        return known.getKey().equals(kind);
    }

    private void refuse(String path, String cause) {
        if (disputed.add(path)) {
            findings.problems.add(path + ": " + cause + "; " + Findings.drop(path));
        }
    }
}
