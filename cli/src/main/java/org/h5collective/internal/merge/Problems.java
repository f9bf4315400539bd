package org.h5collective.internal.merge;

import java.util.List;
import org.h5collective.model.H5Exception;

/** Several mistakes, reported together, a line for each. */
public final class Problems extends H5Exception {
    private final List<String> lines;

    Problems(List<String> lines) {
        super(String.join("; ", lines));
        this.lines = List.copyOf(lines);
    }

    public List<String> lines() {
        return lines;
    }
}
