package org.h5collective.internal.settle;

import org.h5collective.internal.protocol.Claim;
import org.h5collective.internal.protocol.Domain;
import org.h5collective.model.H5Exception;

/**
 * One claim of one rank.
 *
 * @param number its place among the request's claims
 * @param firstRows the rank's answer, which holds the row at which this claim's appended blocks go
 */
public record Share(int rank, long request, int number, Claim claim, long[] firstRows) {
    public Domain.Source source() {
        return new Domain.Source(rank, request, number, firstRows[number]);
    }

    public H5Exception refusal(String reason) {
        return new H5Exception("rank " + rank + ", " + claim.path() + ": " + reason);
    }
}
