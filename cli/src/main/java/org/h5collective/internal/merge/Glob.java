package org.h5collective.internal.merge;

import java.util.List;
import java.util.stream.Collectors;
import org.h5collective.model.Names;

/** A pattern of paths: {@code *} and {@code ?} within a name, {@code **} across names. Without a slash it matches a name anywhere. */
public final class Glob {
    private final String text;
    private final java.util.regex.Pattern pattern;
    private boolean used;

    public Glob(String text) {
        String trimmed = text.length() > 1 && text.endsWith("/") ? text.substring(0, text.length() - 1) : text;
        this.text = text;
        this.pattern = java.util.regex.Pattern.compile(
                (!trimmed.contains("/") ? "(?:.*/)?" : trimmed.startsWith("/") ? "" : "/")
                        + java.util.regex.Pattern.compile("\\\\.|\\*\\*+|.", java.util.regex.Pattern.DOTALL)
                                .matcher(trimmed)
                                .results()
                                .map(part -> switch (part.group()) {
                                    case "*" -> "[^/]*";
                                    case "?" -> "[^/]";
                                    default ->
                                        part.group().startsWith("**")
                                                ? ".*"
                                                : java.util.regex.Pattern.quote(
                                                        part.group().replaceFirst("^\\\\(?=.)", ""));
                                })
                                .collect(Collectors.joining()),
                java.util.regex.Pattern.DOTALL);
    }

    static String literal(String path) {
        return path.replaceAll("[*?\\\\]", "\\\\$0");
    }

    /** Whether any pattern matches the path or a group above it. */
    static boolean covers(List<Glob> globs, String path) {
        return globs.stream().filter(glob -> glob.matches(path)).count() > 0
                || (!path.equals("/") && covers(globs, Names.parent(path)));
    }

    boolean matches(String path) {
        boolean matches = pattern.matcher(path).matches();
        used |= matches;
        return matches;
    }

    boolean used() {
        return used;
    }

    @Override
    public String toString() {
        return text;
    }
}
