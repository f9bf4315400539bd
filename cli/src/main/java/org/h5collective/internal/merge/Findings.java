package org.h5collective.internal.merge;

import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.h5collective.model.H5Exception;

/** What planning finds: conflicts, each with its remedy, and choices that the user should know of. */
final class Findings {
    final List<String> problems = new ArrayList<>();
    final List<String> notes = new ArrayList<>();

    /** Runs a part of the planning. Its failure is noted, and the rest goes on. */
    void check(String place, Runnable part) {
        try {
            part.run();
        } catch (H5Exception | UncheckedIOException e) {
            problems.add(place + ": " + H5Exception.describe(e));
        }
    }

    /** A word as it must be typed in a shell. */
    static String quoted(String word) {
        return word.matches("[\\w/@=.,:+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    static String drop(String path) {
        return "leave it out with --drop " + quoted(Glob.literal(path));
    }
}
