package org.h5collective.internal.protocol;

import java.util.List;
import java.util.Locale;
import org.h5collective.model.Access;
import org.h5collective.model.Overlap;
import org.jspecify.annotations.Nullable;

/** What a rank asks of a file. */
public sealed interface Request {

    record Open(String path, Access mode) implements Request {
        @Override
        public String toString() {
            return mode.name().toLowerCase(Locale.ROOT) + " " + path;
        }
    }

    /**
     * A rank's part of a collective or, if independent, all of it. Both lists may be empty.
     *
     * @param refusal a mistake that the rank found itself, sent on so that all ranks get the same outcome
     */
    record Transfer(
            List<Change> changes,
            List<Claim> claims,
            Overlap overlap,
            boolean independent,
            @Nullable String refusal) implements Request {
        /** Whether it needs no survey, and neither reads nor takes anything away. */
        public boolean onlyAdds() {
            for (Claim claim : claims) {
                if (claim.read() || claim.blocks() == null) {
                    return false;
                }
            }
            for (Change change : changes) {
                if (change instanceof Change.Delete || change instanceof Change.Resize) {
                    return false;
                }
            }
            return overlap == Overlap.MUST_AGREE;
        }
    }

    /** A commit; with {@code last}, the rank is finished with the file. */
    record Commit(boolean last) implements Request {
        public static final String UNKNOWN_OUTCOME =
                "the outcome of the commit is unknown: the file holds it whole or not at all";
    }

    record Describe(String path) implements Request {}
}
