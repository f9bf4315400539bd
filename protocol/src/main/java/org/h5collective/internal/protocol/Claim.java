package org.h5collective.internal.protocol;

import java.util.List;
import org.h5collective.internal.tiling.Block;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.jspecify.annotations.Nullable;

/**
 * A summary of one rank's blocks in one dataset. It never holds values.
 *
 * @param types the types of the blocks that have values or, if none has, of the empty arrays
 * @param values how many values the blocks have in all
 * @param whole the shape of data that selects everything, which an undeclared dataset takes
 * @param blocks the blocks themselves if they are few and compact; otherwise the coordinator surveys the worker
 */
public record Claim(
        String path,
        boolean read,
        List<Datatype> types,
        long values,
        @Nullable Rows rows,
        @Nullable Dims whole,
        @Nullable List<Block> blocks) {
    /**
     * The appended blocks.
     *
     * @param divisor the greatest common divisor of their sizes, which must be whole rows
     * @param shapes the shapes of a row in those that have values or, if none has, in the empty ones
     */
    public record Rows(boolean join, long values, long divisor, List<Dims> shapes) {}

    public static long gcd(long one, long other) {
        return other == 0 ? one : gcd(other, one % other);
    }
}
