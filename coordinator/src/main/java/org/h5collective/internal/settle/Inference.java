package org.h5collective.internal.settle;

import java.nio.ByteOrder;
import java.util.List;
import org.h5collective.data.DatasetSpec;
import org.h5collective.internal.protocol.Claim;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.jspecify.annotations.Nullable;

/** What the ranks' data says about a dataset that nobody has declared in full. */
final class Inference {
    private Inference() {}

    /** Or else the first of all. */
    static Share firstWithValues(List<Share> shares) {
        for (Share share : shares) {
            if (share.claim().values() > 0) {
                return share;
            }
        }
        return shares.get(0);
    }

    static boolean hasValues(List<Share> shares) {
        for (Share share : shares) {
            if (share.claim().values() > 0 && !share.claim().read()) {
                return true;
            }
        }
        return false;
    }

    /** The type of the ranks that have values. If none has, any guess will do. */
    static Datatype type(String path, List<Share> shares) {
        boolean binding = hasValues(shares);
        Said<Datatype> found = null;
        for (Share share : shares) {
            for (Datatype given : binding && share.claim().values() == 0
                    ? List.<Datatype>of()
                    : share.claim().types()) {
                Datatype type =
                        found != null && given.equals(found.what()) ? given : given.inOrder(ByteOrder.LITTLE_ENDIAN);
                if (found != null
                        && found.what() instanceof Datatype.Text known
                        && type instanceof Datatype.Text text) {
                    found = text.size() > known.size() ? new Said<>(share.rank(), type) : found;
                } else if (found == null) {
                    found = new Said<>(share.rank(), type);
                } else if (binding && !type.equals(found.what())) {
                    throw found.against(new Said<>(share.rank(), type), path, "the type, which nobody declared");
                }
            }
        }
        return found == null ? Datatype.FLOAT64 : found.what();
    }

    /** The dataset that appends, or a block that selects everything, call for; null if there are none. */
    static @Nullable Said<DatasetSpec> spec(String path, List<Share> shares) {
        boolean binding = hasValues(shares);
        Said<Dims> shape = null;
        boolean growing = false;
        for (Share share : shares) {
            Claim claim = share.claim();
            Claim.Rows rows = claim.rows();
            if (claim.read() || (binding && claim.values() == 0)) {
                continue;
            }
            growing |= rows != null && !rows.join();
            for (Dims stated :
                    rows != null ? rows.shapes() : claim.whole() != null ? List.of(claim.whole()) : List.<Dims>of()) {
                Dims given = rows != null ? stated.prepend(0) : stated;
                if (shape == null) {
                    shape = new Said<>(share.rank(), given);
                } else if (binding && !given.equals(shape.what())) {
                    throw shape.against(new Said<>(share.rank(), given), path, "the shape, which nobody declared");
                } else if (given.axes() > shape.what().axes()) {
                    shape = new Said<>(share.rank(), given);
                }
            }
        }
        if (shape == null) {
            return null;
        }
        DatasetSpec spec = DatasetSpec.of(shape.what().values());
        return new Said<>(shape.rank(), growing ? spec.appendable() : spec);
    }

    /**
     * Gives each share its first row, in rank order.
     *
     * @return the shape with all appended rows
     */
    static Dims append(Dims shape, List<Share> shares) {
        long length = shape.axes() == 0 ? 0 : shape.get(0);
        for (Share share : shares) {
            Claim.Rows rows = share.claim().rows();
            if (rows == null) {
                continue;
            }
            share.firstRows()[share.number()] = length;
            if (rows.values() == 0) {
                continue;
            }
            if (shape.axes() == 0) {
                throw share.refusal("a scalar has no axis to append along");
            }
            Dims row = shape.tail();
            for (Dims given : rows.shapes()) {
                if (given.axes() > 0 && !given.equals(row)) {
                    throw share.refusal("its rows have shape " + given + " but the dataset's have " + row);
                }
            }
            if (row.elements() == 0 || rows.divisor() % row.elements() != 0) {
                throw share.refusal(rows.values() + " values are not whole rows of shape " + row);
            }
            length = Math.addExact(length, rows.values() / row.elements());
        }
        return shape.axes() == 0 ? shape : shape.with(0, length);
    }

    static boolean joins(List<Share> shares) {
        Share joining = null;
        Share appending = null;
        for (Share share : shares) {
            Claim.Rows rows = share.claim().rows();
            if (rows != null && rows.join()) {
                joining = share;
            } else if (rows != null) {
                appending = share;
            }
        }
        if (joining != null && appending != null) {
            throw joining.refusal("it joins a dataset to which rank " + appending.rank() + " appends");
        }
        return joining != null;
    }
}
