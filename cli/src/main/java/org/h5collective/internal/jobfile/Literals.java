package org.h5collective.internal.jobfile;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.h5collective.data.Data;
import org.h5collective.data.Value;
import org.h5collective.internal.memory.Conversion;
import org.h5collective.internal.memory.Direction;
import org.h5collective.internal.memory.Flat;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Names;

/** Values written out in a job file: a scalar or nested lists of numbers, strings, booleans or objects. */
public final class Literals {
    private static final long EXACT_IN_DOUBLE = 1L << 53;

    private Literals() {}

    /** @param real whether whole numbers should be floats, because others in the same dataset are */
    static Data data(Json json, boolean real) {
        List<Long> shape = new ArrayList<>();
        for (JsonNode node = json.node(); node != null && node.isArray(); node = node.get(0)) {
            shape.add((long) node.size());
        }
        List<JsonNode> leaves = new ArrayList<>();
        flatten(json, shape, 0, leaves);
        return json.as(() -> column(leaves, real)
                .shaped(shape.stream().mapToLong(Long::longValue).toArray()));
    }

    /**
     * A value as typed on a command line: JSON, a list without its brackets, or else a string.
     *
     * @param text whether a string is wanted, so that only quotes and brackets are syntax
     */
    public static Value typedIn(String typed, boolean text) {
        JsonNode node = Json.parse(typed)
                .or(() -> Json.parse("[" + typed + "]"))
                .filter(parsed -> !typed.isBlank() && (!text || parsed.isTextual() || typed.startsWith("[")))
                .orElse(null);
        return node == null ? Value.of(typed) : Value.of(data(new Json(Path.of("the value"), node, null, ""), false));
    }

    static boolean hasFloat(JsonNode node) {
        return node.isFloatingPointNumber()
                || (node.isArray() && node.valueStream().anyMatch(Literals::hasFloat));
    }

    private static void flatten(Json json, List<Long> shape, int depth, List<JsonNode> leaves) {
        if (depth == shape.size()
                ? json.node().isArray()
                : !json.node().isArray() || json.node().size() != shape.get(depth)) {
            throw json.mistake("nested lists must all have the same shape, here " + shape);
        }
        if (depth == shape.size()) {
            leaves.add(json.node());
        } else {
            for (int i = 0; i < json.node().size(); i++) {
                flatten(json.item(i), shape, depth + 1, leaves);
            }
        }
    }

    private static Data column(List<JsonNode> leaves, boolean real) {
        if (leaves.stream().allMatch(JsonNode::isNumber)) {
            return numbers(leaves, real || leaves.isEmpty());
        }
        if (leaves.stream().allMatch(JsonNode::isTextual)) {
            return Data.of(leaves.stream()
                    .map(leaf -> Names.storable(leaf.textValue()))
                    .toArray(String[]::new));
        }
        if (leaves.stream().allMatch(JsonNode::isObject)) {
            return compound(leaves);
        }
        if (leaves.stream()
                .allMatch(leaf -> leaf.isArray() && leaf.size() == leaves.get(0).size())) {
            Data items = column(leaves.stream().flatMap(JsonNode::valueStream).toList(), real);
            Flat flat = Value.of(items).flat();
            return Data.streamed(
                    new Flat(
                            new Datatype.Array(
                                    items.type(), Dims.of(leaves.get(0).size())),
                            flat.memory(),
                            flat.heap()),
                    Dims.of(leaves.size()));
        }
        if (!leaves.stream().allMatch(JsonNode::isBoolean)) {
            throw new H5Exception(
                    "the values must be all numbers, all strings, all booleans or all objects, with no null");
        }
        boolean[] values = new boolean[leaves.size()];
        IntStream.range(0, values.length).forEach(i -> values[i] = leaves.get(i).booleanValue());
        return Data.of(values);
    }

    /** Whole numbers stay whole unless floats stand among them and nothing is lost by joining those. */
    private static Data numbers(List<JsonNode> leaves, boolean real) {
        boolean whole = leaves.stream().allMatch(leaf -> leaf.isIntegralNumber() || leaf.canConvertToExactIntegral());
        boolean exact = leaves.stream()
                .allMatch(leaf -> !leaf.isIntegralNumber()
                        || (leaf.canConvertToLong()
                                && leaf.longValue() >= -EXACT_IN_DOUBLE
                                && leaf.longValue() <= EXACT_IN_DOUBLE));
        if (whole && (!exact || !(real || leaves.stream().anyMatch(JsonNode::isFloatingPointNumber)))) {
            boolean signed =
                    leaves.stream().allMatch(leaf -> leaf.bigIntegerValue().bitLength() < 64);
            if (signed
                    || leaves.stream()
                            .allMatch(leaf -> leaf.bigIntegerValue().signum() >= 0
                                    && leaf.bigIntegerValue().bitLength() <= 64)) {
                return Data.of(leaves.stream()
                                .mapToLong(leaf -> leaf.bigIntegerValue().longValue())
                                .toArray())
                        .as(signed ? Datatype.INT64 : Datatype.UINT64);
            }
            throw new H5Exception("the whole numbers fit neither int64 nor uint64; write floats with a decimal point");
        }
        return Data.of(leaves.stream().mapToDouble(JsonNode::doubleValue).toArray());
    }

    private static Data compound(List<JsonNode> leaves) {
        List<String> names =
                leaves.get(0).propertyStream().map(Map.Entry::getKey).toList();
        if (!leaves.stream()
                .allMatch(leaf -> leaf.size() == names.size() && names.stream().allMatch(leaf::has))) {
            throw new H5Exception("all objects must have the fields " + names);
        }
        List<Data> columns = names.stream()
                .map(name -> column(leaves.stream().map(leaf -> leaf.get(name)).toList(), false))
                .toList();
        Datatype.Compound type = Datatype.packed(IntStream.range(0, names.size())
                .mapToObj(i -> Map.entry(names.get(i), columns.get(i).type()))
                .toList());
        Flat rows = Flat.allocate(type, leaves.size());
        for (int i = 0; i < names.size(); i++) {
            Datatype.Field field = type.fields().get(i);
            Flat column = Flat.allocate(field.type(), leaves.size());
            columns.get(i).elements().move(Direction.GATHER, 0, leaves.size(), column, 0);
            Conversion.between(field.type(), field.type())
                    .convert(column, 0, field.type().size(), rows, field.offset(), type.size(), leaves.size());
        }
        return Data.streamed(rows, Dims.of(leaves.size()));
    }
}
