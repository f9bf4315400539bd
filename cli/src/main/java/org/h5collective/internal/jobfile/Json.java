package org.h5collective.internal.jobfile;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;

/** A value of a job file that knows its place, so that a mistake can be shown where it stands. */
record Json(Path file, JsonNode node, @Nullable Json parent, Object key) {
    /** A parsed file takes up to this many times its size. */
    private static final int HEAP_PER_BYTE = 40;

    private static final int MAX_NESTING = 64;
    private static final ObjectMapper MAPPER = new ObjectMapper(JsonFactory.builder()
            .enable(
                    JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS,
                    JsonReadFeature.ALLOW_JAVA_COMMENTS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_NESTING)
                    .maxDocumentLength(limit())
                    .build())
            .build());

    /** A mistake whose message already has its place. */
    private static final class Mistake extends H5Exception {
        Mistake(String message) {
            super(message);
        }
    }

    static Json read(Path file) throws IOException {
        if (Files.size(file) > limit()) {
            throw new H5Exception(file + ": a job file has at most 1/" + HEAP_PER_BYTE + " of the heap, here " + limit()
                    + " bytes, not " + Files.size(file) + "; put the values in .npy files");
        }
        try (JsonParser parser = new Exact(MAPPER.createParser(Files.newInputStream(file)))) {
            JsonNode root = MAPPER.readTree(parser);
            if (root == null || parser.nextToken() != null) {
                throw new JsonParseException(
                        parser, root == null ? "the file is empty" : "there is more text after the job");
            }
            return new Json(file, root, null, "");
        } catch (JsonProcessingException e) {
            throw new H5Exception(
                    file + place(e.getLocation()) + ": "
                            + e.getOriginalMessage()
                                    .replaceAll("\\[Source: .*?; (line: \\d+, column: \\d+)]", "$1")
                                    .replaceAll(", from `[^`]*`", ""),
                    e);
        } catch (IOException e) {
            throw H5Exception.in(file, e);
        }
    }

    static Optional<JsonNode> parse(String text) {
        try {
            return Optional.of(MAPPER.reader()
                    .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(text));
        } catch (JsonProcessingException notJson) {
            return Optional.empty();
        }
    }

    /** Refuses a number that would silently become infinite. */
    private static final class Exact extends JsonParserDelegate {
        Exact(JsonParser parser) {
            super(parser);
        }

        @Override
        public double getDoubleValue() throws IOException {
            double value = super.getDoubleValue();
            if (Double.isInfinite(value) && Character.isDigit(getText().charAt(getTextLength() - 1))) {
                throw new JsonParseException(this, getText() + " does not fit float64");
            }
            return value;
        }
    }

    /** Checks that this is an object with no other keys than these. */
    Json object(String... keys) {
        members().forEach((name, member) -> {
            if (!List.of(keys).contains(name)) {
                throw member.mistake("unknown key \"" + name + "\"; use " + String.join(", ", keys));
            }
        });
        return this;
    }

    Map<String, Json> members() {
        if (!node.isObject()) {
            throw expected("an object");
        }
        Map<String, Json> members = new LinkedHashMap<>();
        node.properties()
                .forEach(member ->
                        members.put(member.getKey(), new Json(file, member.getValue(), this, member.getKey())));
        return members;
    }

    boolean has(String name) {
        return node.hasNonNull(name);
    }

    Json get(String name) {
        return find(name).orElseThrow(() -> mistake("the key \"" + name + "\" is missing"));
    }

    Optional<Json> find(String name) {
        return has(name) ? Optional.of(new Json(file, node.get(name), this, name)) : Optional.empty();
    }

    Map<String, Json> members(String name) {
        return find(name).map(Json::members).orElse(Map.of());
    }

    List<Json> items(String name) {
        return find(name).map(Json::items).orElse(List.of());
    }

    List<Json> items() {
        if (!node.isArray()) {
            throw expected("a list");
        }
        return IntStream.range(0, node.size()).mapToObj(this::item).toList();
    }

    Json item(int index) {
        return new Json(file, node.get(index), this, index);
    }

    String text() {
        if (!node.isTextual()) {
            throw expected("a string");
        }
        return node.textValue();
    }

    /** A whole number from 0. */
    long count() {
        if (!node.canConvertToExactIntegral()
                || !node.canConvertToLong()
                || node.longValue() < 0
                || (node.isDouble() && node.doubleValue() > 0x1p53)) {
            throw expected("a whole number from 0");
        }
        return node.longValue();
    }

    long[] counts() {
        if (!node.isArray()) {
            throw expected("a list of whole numbers");
        }
        return IntStream.range(0, node.size())
                .mapToLong(index -> item(index).count())
                .toArray();
    }

    /** Builds something from this value, and puts its place in front of any failure. */
    <T> T as(Callable<T> builder) {
        try {
            return builder.call();
        } catch (Mistake e) {
            throw e;
        } catch (Exception e) {
            throw mistake(H5Exception.describe(e));
        }
    }

    H5Exception expected(String what) {
        String found = node.isArray() ? "a list" : node.isObject() ? "an object" : node.toString();
        return mistake("expected " + what + ", not " + found.substring(0, Math.min(60, found.length())));
    }

    H5Exception mistake(String cause) {
        return new Mistake(file + line() + ": " + (parent == null ? "" : trail() + ": ") + cause);
    }

    private String trail() {
        return parent == null
                ? ""
                : parent.trail()
                        + (key instanceof Integer ? "[" + key + "]" : (parent.parent == null ? "" : ".") + key);
    }

    private JsonPointer pointer() {
        return parent == null
                ? JsonPointer.empty()
                : key instanceof Integer index
                        ? parent.pointer().appendIndex(index)
                        : parent.pointer().appendProperty((String) key);
    }

    /** The tree keeps no lines, so the file is read again, which only a mistake pays for. */
    private String line() {
        JsonPointer wanted = pointer();
        if (!Files.isRegularFile(file)) {
            return "";
        }
        try (JsonParser parser = MAPPER.createParser(Files.newInputStream(file))) {
            while (parser.nextToken() != null) {
                if (parser.getParsingContext().pathAsPointer().equals(wanted)) {
                    return place(parser.currentTokenLocation());
                }
            }
            return "";
        } catch (IOException e) {
            return "";
        }
    }

    private static String place(@Nullable JsonLocation location) {
        return location == null ? "" : ":" + location.getLineNr() + ":" + location.getColumnNr();
    }

    private static long limit() {
        return Runtime.getRuntime().maxMemory() / HEAP_PER_BYTE;
    }
}
