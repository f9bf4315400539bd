package org.h5collective.internal.format.source;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.h5collective.internal.format.structure.In;
import org.h5collective.model.H5Exception;

/** Parses the Python literals of a .npy header: dicts, lists, tuples, strings, whole numbers and booleans. */
final class PythonLiteral {
    private static final int MAX_NESTING = 32;
    private static final Pattern TOKEN =
            Pattern.compile("\\G\\s*+(u?'[^'\\\\]*+'|u?\"[^\"\\\\]*+\"|\\d{1,18}L?|True|False|[\\[\\](){}:,])");

    private final Matcher tokens;
    private String token;

    private PythonLiteral(String text) {
        this.tokens = TOKEN.matcher(text);
        this.token = tokens.find() ? tokens.group(1) : "";
    }

    static Object parse(String text) {
        return new PythonLiteral(text).value(0);
    }

    private Object value(int depth) {
        String first = next();
        if (depth > MAX_NESTING || first.isEmpty()) {
            throw invalid();
        }
        return switch (first.charAt(0)) {
            case '{' -> {
                Map<Object, Object> map = new HashMap<>();
                items("}", () -> {
                    Object key = value(depth + 1);
                    if (!next().equals(":")) {
                        throw invalid();
                    }
                    map.put(key, value(depth + 1));
                });
                yield map;
            }
            case '[', '(' -> {
                List<Object> list = new ArrayList<>();
                items(first.equals("[") ? "]" : ")", () -> list.add(value(depth + 1)));
                yield list;
            }
            case 'u', '\'', '"' -> first.substring(first.startsWith("u") ? 2 : 1, first.length() - 1);
            case 'T', 'F' -> first.equals("True");
            case '}', ']', ')', ':', ',' -> throw invalid();
            default -> Long.valueOf(first.replace("L", ""));
        };
    }

    private void items(String end, Runnable item) {
        while (!token.equals(end)) {
            item.run();
            if (!token.equals(end) && !next().equals(",")) {
                throw invalid();
            }
        }
        next();
    }

    private String next() {
        String taken = token;
        token = !taken.isEmpty() && tokens.find() ? tokens.group(1) : "";
        return taken;
    }

    private static H5Exception invalid() {
        return In.damaged("its header is not one that NumPy writes");
    }
}
