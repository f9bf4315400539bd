package org.h5collective.internal.merge;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.h5collective.data.Value;
import org.h5collective.internal.format.catalog.Edit;
import org.h5collective.internal.format.catalog.Node;
import org.h5collective.internal.format.catalog.Scales;
import org.h5collective.internal.memory.Texts;
import org.h5collective.model.Datatype;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;

/** Merges the attributes of one object. Equal ones are kept once; any other choice is the user's. */
final class Attributes {
    private final Rules rules;
    private final Findings findings;
    private final Set<AttributeRule> used = new HashSet<>();

    Attributes(Rules rules, Findings findings) {
        this.rules = rules;
        this.findings = findings;
    }

    Map<String, Value> merge(String path, Map<Input, Node> objects) {
        Set<String> names = new LinkedHashSet<>();
        objects.values()
                .forEach(node -> Stream.concat(
                                node.attributes().keySet().stream(), node.unreadableAttributes().keySet().stream())
                        .forEach(names::add));
        List<AttributeRule> own = rules.attributes().stream()
                .filter(rule -> rule.path().matches(path))
                .toList();
        own.stream().filter(AttributeRule::sets).forEach(rule -> names.add(rule.name()));
        Map<String, Value> merged = new LinkedHashMap<>();
        for (String name : names) {
            AttributeRule rule = own.stream()
                    .filter(candidate -> candidate.name().equals(name))
                    .reduce((earlier, later) -> later)
                    .orElse(null);
            own.stream().filter(candidate -> candidate.name().equals(name)).forEach(used::add);
            findings.check(
                    path + "@" + name, () -> merged.compute(name, (unused, none) -> merge(path, name, objects, rule)));
        }
        return merged;
    }

    void requireAllUsed() {
        rules.attributes().stream()
                .filter(rule -> !used.contains(rule))
                .forEach(rule -> findings.problems.add("--attribute " + rule + " matches no attribute of any input"));
    }

    private @Nullable Value merge(String path, String name, Map<Input, Node> objects, @Nullable AttributeRule rule) {
        String flag = "--attribute " + Findings.quoted(Glob.literal(path) + "@" + name + "=");
        Map<Input, Value> values = new LinkedHashMap<>();
        objects.forEach((input, node) -> {
            String reason = node.unreadableAttributes().get(name);
            if (reason != null
                    && (rule == null || !(rule.sets() || rule.action().equals("drop")))) {
                throw new H5Exception(input.path() + ": " + reason + "; leave it out with " + flag + "drop");
            }
            values.compute(input, (unused, none) -> node.attribute(name));
        });
        Value value = rule != null
                ? rule.apply(List.copyOf(values.values()))
                : values.values().iterator().next();
        // The name of a netCDF dimension without coordinates ends in its length, which no reader uses.
        boolean anyWillDo = name.equals("NAME") && objects.values().stream().allMatch(Scales::isPlaceholder);
        for (Map.Entry<Input, Value> other :
                rule != null || anyWillDo ? Set.<Map.Entry<Input, Value>>of() : values.entrySet()) {
            if (!same(requireNonNull(value), other.getValue())) {
                if (name.equals(rules.offsetAttribute())) {
                    findings.notes.add(path + "@" + name + " has placed the tiles, and is left out");
                    return null;
                }
                throw new H5Exception("it is " + value + " in "
                        + values.keySet().iterator().next().path() + " but " + other.getValue()
                        + (value.type().equals(other.getValue().type())
                                ? ""
                                : " (" + other.getValue().type() + ", not " + value.type() + ")")
                        + " in " + other.getKey().path() + "; settle it with " + flag + "first, sum, drop or a value");
            }
        }
        try {
            if (value != null) {
                Edit.requireStorable(name, value);
            }
        } catch (H5Exception e) {
            throw new H5Exception(e.getMessage() + ", or leave it out with " + flag + "drop", e);
        }
        return value;
    }

    private static boolean same(Value one, Value other) {
        return one.equals(other)
                || (Texts.holds(one.type())
                        && Texts.holds(other.type())
                        && one.to(Datatype.STRING).equals(other.to(Datatype.STRING)));
    }
}
