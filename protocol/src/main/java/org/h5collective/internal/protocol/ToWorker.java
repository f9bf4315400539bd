package org.h5collective.internal.protocol;

import java.util.List;
import java.util.Objects;
import org.h5collective.data.ObjectInfo;
import org.h5collective.internal.tiling.Tiling;
import org.h5collective.model.Report;
import org.jspecify.annotations.Nullable;

/** A worker's protocol. */
public sealed interface ToWorker extends Message {
    /** A call by the rank's own code. It never leaves the JVM. */
    record Call(
            FileId file, long id, Request request, @Nullable Offer offer) implements ToWorker {}

    /** The rank gives up on a file, after its earlier calls. */
    record GiveUp(FileId file, String reason) implements ToWorker {}

    /** The rank's code has returned or thrown, after its earlier calls. */
    record End(int run, @Nullable String failure) implements ToWorker {}

    /** The coordinator asks which tiles some claims touch, because their selections are too long to send. */
    record Survey(FileId file, long request, List<Question> questions) implements ToWorker {}

    /** One claim of a survey. */
    record Question(int claim, Tiling tiling, long firstRow) {}

    /**
     * The outcome of a request.
     *
     * @param firstRows for each claim, where its appended rows start
     */
    record Answer(
            long request,
            @Nullable String failure,
            long[] firstRows,
            Report report,
            @Nullable ObjectInfo info) implements ToWorker {
        private static final long[] NO_ROWS = {};

        public static Answer of(long request, @Nullable String failure) {
            return new Answer(request, failure, NO_ROWS, Report.EMPTY, null);
        }

        /** For a request on a file that is over, with the failure that ended it, if any. */
        public static Answer tooLate(long request, @Nullable String failure) {
            return of(request, Objects.requireNonNullElse(failure, "the file is closed"));
        }

        public static Answer describing(long request, @Nullable ObjectInfo info) {
            return new Answer(request, null, NO_ROWS, Report.EMPTY, info);
        }
    }
}
