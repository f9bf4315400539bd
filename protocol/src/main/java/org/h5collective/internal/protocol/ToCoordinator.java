package org.h5collective.internal.protocol;

import java.util.List;
import org.h5collective.internal.tiling.Footprint;
import org.jspecify.annotations.Nullable;

/** The coordinator's protocol. */
public sealed interface ToCoordinator extends Message {
    /** A message for the session of one file. */
    sealed interface AboutFile extends ToCoordinator {
        FileId file();
    }

    /** A rank's request; a rank's requests on one file are served in order. */
    record Submit(FileId file, int rank, long id, Request request) implements AboutFile {}

    /** A rank gives up on a file, which fails it for all. */
    record Abort(FileId file, String reason) implements AboutFile {}

    /** The answer to a survey: a footprint for each question, or why there is none. */
    record Surveyed(
            FileId file,
            int rank,
            long request,
            List<Footprint> footprints,
            @Nullable String refusal) implements AboutFile {}

    /** An aggregator needs file space. */
    record Lease(FileId file, int aggregator, long bytes) implements AboutFile {}

    /** An aggregator has ended a domain. */
    record Done(
            FileId file,
            int aggregator,
            long domain,
            List<Domain.Stored> stored,
            Effort effort,
            @Nullable String failure)
            implements AboutFile {}

    /** A node has carried out an attach, a force or a detach, or says why not. */
    record Acknowledged(
            FileId file, int node, Duty duty, @Nullable String failure) implements AboutFile {}

    /** What a node acknowledges. */
    enum Duty {
        ATTACH,
        FORCE,
        DETACH
    }

    /** A rank's code has returned or thrown. */
    record RankEnded(int run, int rank, @Nullable String failure) implements ToCoordinator {}

    /** A node has died or is cut off. */
    record NodeLost(int node, String reason) implements ToCoordinator {}

    /** Work that the coordinator hands itself, from timers, blocking I/O and monitoring. It never leaves the JVM. */
    record Resume(Runnable action) implements ToCoordinator {}
}
