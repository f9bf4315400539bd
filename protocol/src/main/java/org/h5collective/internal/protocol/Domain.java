package org.h5collective.internal.protocol;

import java.util.List;
import org.h5collective.data.Schema;
import org.h5collective.internal.tiling.Tiling;
import org.h5collective.model.Overlap;

/** A file domain: tiles that one aggregator handles in one go, within one window of memory. */
public record Domain(Overlap overlap, List<Target> targets, List<Task> tasks) {
    /** What is done with a dataset's tiles. */
    public enum Purpose {
        WRITE,
        READ,
        /** Reset the parts of chunks that lie outside the shape, after a shrink. */
        TRIM
    }

    /** A dataset; {@code address} is where its contiguous data starts. */
    public record Target(String path, Purpose purpose, Schema schema, Tiling tiling, long address) {}

    /** Where a tile's present contents are. */
    public enum Base {
        /** Nowhere: it is all fill value. */
        FILL,
        /** Nowhere, but the file already reads as the fill value there, so only what is selected needs writing. */
        BLANK,
        FILE,
        CACHE
    }

    /** What becomes of a tile. */
    public enum Fate {
        STORE,
        KEEP,
        DISCARD
    }

    /**
     * One tile.
     *
     * @param address with {@code size} and {@code mask}, the stored bytes if the base is the file
     * @param slot the place in the node's chunk cache, if the tile comes from there or is kept
     * @param sources the ranks that have a piece of it, ascending
     */
    public record Task(
            int target,
            long tile,
            Base base,
            long address,
            int size,
            int mask,
            Fate fate,
            long slot,
            List<Source> sources) {}

    /** A claim of a rank's request, and the row at which its appended blocks go. */
    public record Source(int rank, long request, int claim, long firstRow) {}

    /** A chunk that a task has written. */
    public record Stored(int task, long address, int size) {}

    /** A domain either reads or writes. */
    public boolean reads() {
        return targets.get(0).purpose == Purpose.READ;
    }
}
