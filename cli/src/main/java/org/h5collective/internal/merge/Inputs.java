package org.h5collective.internal.merge;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.h5collective.model.H5Exception;

/** The order of the input files. */
public final class Inputs {
    private static final Pattern RUN = Pattern.compile("\\d+|\\D+");
    private static final int MAX_LIST_BYTES = 16 << 20;

    private Inputs() {}

    /** The files in natural order, where snap.2 is before snap.10, or in the order of one {@code @list} file. */
    public static List<Path> ordered(List<String> arguments) throws IOException {
        if (arguments.stream().noneMatch(Inputs::isList)) {
            return arguments.stream()
                    .map(Path::of)
                    .sorted(Comparator.comparing(
                            path -> runs(path.toAbsolutePath().normalize().toString()), Inputs::compare))
                    .toList();
        }
        if (arguments.size() > 1) {
            throw new H5Exception("a @list gives the whole order, so it must be the only input");
        }
        Path list = Path.of(arguments.get(0).substring(1));
        if (Files.size(list) > MAX_LIST_BYTES) {
            throw new H5Exception(list + ": a list has at most " + MAX_LIST_BYTES + " bytes");
        }
        List<Path> paths;
        try {
            paths = Files.readString(list)
                    .replaceFirst("^\uFEFF", "")
                    .lines()
                    .map(String::strip)
                    .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                    .map(line -> locate(list, line))
                    .toList();
        } catch (CharacterCodingException | InvalidPathException e) {
            throw new H5Exception(list + ": a list is UTF-8 text with a path on each line", e);
        }
        if (paths.isEmpty()) {
            throw new H5Exception(list + " names no file");
        }
        return paths;
    }

    /** The places where neighbours differ in just one number, and that by more than one. */
    public static List<String> gaps(List<Path> paths) {
        List<String> gaps = new ArrayList<>();
        for (int i = 1; i < paths.size(); i++) {
            List<String> before = runs(paths.get(i - 1).toString());
            List<String> after = runs(paths.get(i).toString());
            int[] differing = IntStream.range(0, before.size() == after.size() ? before.size() : 0)
                    .filter(run -> !before.get(run).equals(after.get(run)))
                    .toArray();
            if (differing.length > 0
                    && Arrays.stream(differing)
                            .allMatch(run -> isNumber(before.get(run))
                                    && isNumber(after.get(run))
                                    && new BigInteger(after.get(run))
                                                    .subtract(new BigInteger(before.get(run)))
                                                    .compareTo(BigInteger.ONE)
                                            > 0)) {
                gaps.add("a gap in the numbering between " + paths.get(i - 1) + " and " + paths.get(i));
            }
        }
        return gaps;
    }

    /** People write a list relative to itself or to where they stand, so it is refused if that makes a difference. */
    private static Path locate(Path list, String line) {
        Path beside = list.resolveSibling(line);
        Path here = Path.of(line);
        if (Files.exists(beside)
                && Files.exists(here)
                && !beside.toAbsolutePath()
                        .normalize()
                        .equals(here.toAbsolutePath().normalize())) {
            throw new H5Exception(
                    list + ": " + line + " exists both beside the list and in the working folder; give the full path");
        }
        return Files.exists(here) ? here : beside;
    }

    private static boolean isList(String argument) {
        return argument.startsWith("@") && !Files.exists(Path.of(argument));
    }

    private static List<String> runs(String name) {
        return RUN.matcher(name).results().map(MatchResult::group).toList();
    }

    private static boolean isNumber(String run) {
        return run.charAt(0) >= '0' && run.charAt(0) <= '9';
    }

    private static int compare(List<String> one, List<String> other) {
        for (int i = 0; i < Math.min(one.size(), other.size()); i++) {
            int order = isNumber(one.get(i)) && isNumber(other.get(i))
                    ? new BigInteger(one.get(i)).compareTo(new BigInteger(other.get(i)))
                    : one.get(i).compareTo(other.get(i));
            if (order != 0) {
                return order;
            }
        }
        return String.join("", one).compareTo(String.join("", other));
    }
}
