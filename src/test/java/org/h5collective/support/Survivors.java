package org.h5collective.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;

/** What must hold of a file whose job has died. */
public final class Survivors {
    private Survivors() {}

    /** Returns the state that the file has: that of the acknowledged step, or of the next commit. */
    public static Model requireCommit(RandomJob job, Path path, int acknowledged) {
        int step;
        try (Libhdf5 file = Libhdf5.read(path)) {
            step = Integer.parseInt(file.text("/", "note").substring("step ".length()));
        }
        assertThat(step).isIn(acknowledged, job.nextCommit(acknowledged));
        job.states.get(step).check(path, job.states.subList(step, job.nextCommit(step) + 1));
        return job.states.get(step);
    }
}
