package org.h5collective.internal.settle;

import java.util.function.Supplier;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;

/** Something that a rank has said. */
record Said<T>(int rank, T what) {
    /** Runs an action, and puts this rank and a path in front of its failure. */
    void at(String path, Runnable action) {
        get(path, () -> {
            action.run();
            return path;
        });
    }

    <R> @Nullable R get(String path, Supplier<@Nullable R> action) {
        try {
            return action.get();
        } catch (H5Exception e) {
            throw H5Exception.at("rank " + rank + ", " + path, e);
        }
    }

    H5Exception against(Said<?> other, String path, String subject) {
        return new H5Exception(path + ": the ranks disagree on " + subject + ": rank " + rank + " has " + what
                + " but rank " + other.rank + " has " + other.what);
    }
}
