package org.h5collective.rank;

import java.util.List;
import org.h5collective.internal.protocol.Claim;
import org.h5collective.internal.protocol.ToWorker;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Names;
import org.h5collective.model.Report;

/** The result of a collective, for one rank. */
public final class Outcome {
    private final List<Claim> claims;
    private final ToWorker.Answer answer;

    Outcome(List<Claim> claims, ToWorker.Answer answer) {
        this.claims = claims;
        this.answer = answer;
    }

    /** The row at which this rank's appended or joined rows start. */
    public long offset(String path) {
        String wanted = Names.path(path);
        for (int i = 0; i < claims.size(); i++) {
            if (claims.get(i).rows() != null && claims.get(i).path().equals(wanted)) {
                return answer.firstRows()[i];
            }
        }
        throw new H5Exception("this rank appended nothing to " + wanted + " in that collective");
    }

    /** The plan, and the time in each phase. It is the same on all ranks. */
    public Report report() {
        return answer.report();
    }
}
