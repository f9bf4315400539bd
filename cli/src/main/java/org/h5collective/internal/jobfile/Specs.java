package org.h5collective.internal.jobfile;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.LongStream;
import org.h5collective.data.Data;
import org.h5collective.data.DatasetSpec;
import org.h5collective.data.Value;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.Filter;
import org.h5collective.model.Selection;

/** The types, datasets, attributes and selections of a job file. */
final class Specs {
    private Specs() {}

    static DatasetSpec dataset(Json json) {
        json.object("type", "shape", "maxShape", "chunks", "filters", "fill", "dimensions");
        return json.as(() -> new DatasetSpec(
                Dims.of(json.get("shape").counts()),
                json.find("type").map(Specs::type).orElse(null),
                json.find("maxShape")
                        .map(list -> Dims.of(list.items().stream()
                                .mapToLong(length -> length.node().isNull() ? Dims.UNLIMITED : length.count())
                                .toArray()))
                        .orElse(null),
                json.find("chunks").map(list -> Dims.of(list.counts())).orElse(null),
                json.find("filters")
                        .map(list -> list.items().stream()
                                .map(name -> name.as(() -> Filter.named(name.text())))
                                .toList())
                        .orElse(null),
                json.find("fill").map(Specs::value).orElse(null),
                json.find("dimensions")
                        .map(list -> list.items().stream().map(Json::text).toList())
                        .orElse(null)));
    }

    /** A literal, or an object of a type and a value. */
    static Value value(Json json) {
        boolean typed = json.node().size() == 2 && json.has("type") && json.has("value");
        return json.as(() -> typed
                ? Value.of(Literals.data(json.get("value"), false)).to(type(json.get("type")))
                : Value.of(Literals.data(json, false)));
    }

    static Selection selection(Json json, Data data) {
        if (json.node().isTextual()) {
            return switch (json.text()) {
                case "none" -> Selection.none();
                case "all" -> Selection.all();
                case "append" -> Selection.append();
                case "join" -> Selection.join();
                default -> throw json.expected("none, all, append, join, or an object with start, points or offsets");
            };
        }
        if (json.has("points")) {
            return json.as(() -> points(json.object("points").get("points")));
        }
        if (json.has("offsets") || json.has("lengths")) {
            return json.as(() -> Selection.runs(
                    json.object("offsets", "lengths").get("offsets").counts(),
                    json.get("lengths").counts()));
        }
        long[] start = json.object("start", "count", "stride", "block", "points", "offsets", "lengths")
                .get("start")
                .counts();
        return json.as(() -> {
            long[] ones = Dims.filled(start.length, 1).values();
            if (!json.has("count")
                    && (json.has("block") || (data.count() > 0 && data.shape().axes() != start.length))) {
                throw json.mistake("without a count, the selection takes the shape of the values, " + data.shape()
                        + ", which needs " + start.length + " dimensions and no block");
            }
            long[] count = json.has("count")
                    ? json.get("count").counts()
                    : data.count() == 0 ? new long[start.length] : data.shape().values();
            return Selection.hyperslab(
                    start,
                    count,
                    json.find("stride").map(Json::counts).orElse(ones),
                    json.find("block").map(Json::counts).orElse(ones));
        });
    }

    private static Selection points(Json list) {
        LongStream.Builder coordinates = LongStream.builder();
        int axes = 0;
        for (Json point : list.items()) {
            long[] place = point.node().isArray() ? point.counts() : new long[] {point.count()};
            if (place.length == 0 || (axes > 0 && place.length != axes)) {
                throw point.mistake("all points need the same number of coordinates, at least one");
            }
            axes = place.length;
            Arrays.stream(place).forEach(coordinates);
        }
        return Selection.points(Math.max(1, axes), coordinates.build().toArray());
    }

    private static Datatype type(Json json) {
        return json.as(() -> {
            if (!json.node().isObject()) {
                return Datatype.named(json.text());
            }
            if (json.has("enum")) {
                return Datatype.enumeration(
                        Datatype.UINT8,
                        json.object("enum").items("enum").stream()
                                .map(Json::text)
                                .toArray(String[]::new));
            }
            if (json.has("array")) {
                return new Datatype.Array(
                        type(json.object("array", "shape").get("array")),
                        Dims.of(json.get("shape").counts()));
            }
            return Datatype.packed(json.object("fields", "enum", "array").get("fields").members().entrySet().stream()
                    .map(field -> Map.entry(field.getKey(), type(field.getValue())))
                    .toList());
        });
    }
}
