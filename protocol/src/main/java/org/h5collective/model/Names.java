package org.h5collective.model;

import java.util.ArrayList;
import java.util.List;

/** The rules for paths and names in an HDF5 file. */
public final class Names {
    public static final int MAX_NAME_LENGTH = 16_384;
    public static final int MAX_DEPTH = 256;

    private Names() {}

    /** The path in its one spelling: a leading slash, and no empty or {@code .} parts. */
    public static String path(String path) {
        boolean plain = path.startsWith("/") && !path.endsWith("/") && !path.contains("//") && !path.contains("/.");
        // A path this short can be neither too deep nor have too long a name.
        return plain && path.length() <= 2 * MAX_DEPTH ? storable(path) : "/" + String.join("/", parts(path));
    }

    public static List<String> parts(String path) {
        List<String> parts = new ArrayList<>();
        for (int from = 0, to; from < path.length(); from = to + 1) {
            to = path.indexOf('/', from);
            to = to < 0 ? path.length() : to;
            String part = path.substring(from, to);
            if (!part.isEmpty() && !part.equals(".")) {
                parts.add(checked(part));
            }
        }
        if (parts.size() > MAX_DEPTH) {
            throw new H5Exception("a path may be " + MAX_DEPTH + " groups deep, not " + parts.size());
        }
        return parts;
    }

    public static String child(String parent, String name) {
        return parent.equals("/") ? "/" + name : parent + "/" + name;
    }

    public static String parent(String path) {
        return path.substring(0, Math.max(1, path.lastIndexOf('/')));
    }

    public static String last(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** Returns the name of a link, attribute or member if HDF5 can hold it. */
    public static String checked(String name) {
        if (name.isEmpty() || name.length() > MAX_NAME_LENGTH) {
            throw new H5Exception("a name has 1 to " + MAX_NAME_LENGTH + " characters, not " + name.length());
        }
        return storable(name);
    }

    /** Returns the text if it survives being stored as null-terminated UTF-8. */
    public static String storable(String text) {
        for (int at = 0; at < text.length(); ) {
            int point = text.codePointAt(at);
            if (point == 0 || (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE)) {
                throw new H5Exception("HDF5 cannot hold \"" + printable(text) + "\": it has "
                        + (point == 0 ? "a NUL character" : "half of a surrogate pair"));
            }
            at += Character.charCount(point);
        }
        return text;
    }

    /** The text with control characters escaped, so that it cannot forge a log line or steer a terminal. */
    public static String printable(String text) {
        StringBuilder safe = new StringBuilder();
        text.codePoints()
                .forEach(point -> safe.append(
                        Character.isISOControl(point) ? "\\x%02x".formatted(point) : Character.toString(point)));
        return safe.toString();
    }
}
