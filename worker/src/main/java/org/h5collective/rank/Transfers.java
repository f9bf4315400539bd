package org.h5collective.rank;

import org.h5collective.data.Data;
import org.h5collective.model.Selection;

/**
 * The ways to move values. A {@link Collective} gathers them for one call; on a {@link SharedFile} each is a
 * collective of its own. Arrays of other types, parts of arrays and buffers go through {@link Data}.
 *
 * @param <W> what a write or read returns
 * @param <A> what an append or join returns
 */
public interface Transfers<W, A> {
    /** Writes values to the selected elements. Both may be empty. */
    W write(String path, Selection selection, Data values);

    /** Reads the selected elements, converting them to the type of the array. */
    W read(String path, Selection selection, Data into);

    /** Adds rows along axis 0, in rank order. Creates the dataset if need be. */
    A append(String path, Data rows);

    /** Joins the ranks' rows, in rank order, into a new dataset of just their size. */
    A join(String path, Data rows);

    default W write(String path, Selection selection, byte[] values) {
        return write(path, selection, Data.of(values));
    }

    default W write(String path, Selection selection, short[] values) {
        return write(path, selection, Data.of(values));
    }

    default W write(String path, Selection selection, int[] values) {
        return write(path, selection, Data.of(values));
    }

    default W write(String path, Selection selection, long[] values) {
        return write(path, selection, Data.of(values));
    }

    default W write(String path, Selection selection, float[] values) {
        return write(path, selection, Data.of(values));
    }

    default W write(String path, Selection selection, double[] values) {
        return write(path, selection, Data.of(values));
    }

    default W write(String path, Selection selection, String[] values) {
        return write(path, selection, Data.of(values));
    }

    default W read(String path, Selection selection, byte[] into) {
        return read(path, selection, Data.of(into));
    }

    default W read(String path, Selection selection, short[] into) {
        return read(path, selection, Data.of(into));
    }

    default W read(String path, Selection selection, int[] into) {
        return read(path, selection, Data.of(into));
    }

    default W read(String path, Selection selection, long[] into) {
        return read(path, selection, Data.of(into));
    }

    default W read(String path, Selection selection, float[] into) {
        return read(path, selection, Data.of(into));
    }

    default W read(String path, Selection selection, double[] into) {
        return read(path, selection, Data.of(into));
    }

    default W read(String path, Selection selection, String[] into) {
        return read(path, selection, Data.of(into));
    }

    default A append(String path, byte[] rows) {
        return append(path, Data.of(rows));
    }

    default A append(String path, short[] rows) {
        return append(path, Data.of(rows));
    }

    default A append(String path, int[] rows) {
        return append(path, Data.of(rows));
    }

    default A append(String path, long[] rows) {
        return append(path, Data.of(rows));
    }

    default A append(String path, float[] rows) {
        return append(path, Data.of(rows));
    }

    default A append(String path, double[] rows) {
        return append(path, Data.of(rows));
    }

    default A append(String path, String[] rows) {
        return append(path, Data.of(rows));
    }

    default A join(String path, byte[] rows) {
        return join(path, Data.of(rows));
    }

    default A join(String path, short[] rows) {
        return join(path, Data.of(rows));
    }

    default A join(String path, int[] rows) {
        return join(path, Data.of(rows));
    }

    default A join(String path, long[] rows) {
        return join(path, Data.of(rows));
    }

    default A join(String path, float[] rows) {
        return join(path, Data.of(rows));
    }

    default A join(String path, double[] rows) {
        return join(path, Data.of(rows));
    }

    default A join(String path, String[] rows) {
        return join(path, Data.of(rows));
    }
}
