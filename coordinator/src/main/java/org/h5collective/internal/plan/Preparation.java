package org.h5collective.internal.plan;

import java.util.ArrayList;
import java.util.List;
import org.h5collective.internal.format.catalog.Allocator;
import org.h5collective.internal.format.catalog.Dataset;

/** Gives space to the datasets of one round of writes, and collects what must be done to the file before it starts. */
public final class Preparation {
    private final Windows windows;
    private final Reservation reservation;
    private final Allocator space;
    private final long start;
    private final List<Chore> chores = new ArrayList<>();
    private long inPlace;
    private long leased;

    Preparation(Windows windows, Reservation reservation, Allocator space) {
        this.windows = windows;
        this.reservation = reservation;
        this.space = space;
        this.start = space.end();
    }

    /** Notes that some bytes, before filters, will be written to a dataset. */
    public void write(Dataset dataset, long bytes) {
        if (dataset.schema().chunks() == null) {
            inPlace += bytes;
            Chore copy = windows.prepare(dataset);
            if (copy != null) {
                chores.add(copy);
            }
        } else if (dataset.schema().filters().isEmpty()) {
            leased += bytes;
        }
    }

    /** What must be done first; {@code followed} says whether more writes are waiting behind these. */
    public List<Chore> chores(boolean followed) {
        long grown = space.end() - start;
        // Sparse datasets stay sparse.
        Chore reserving = 2 * inPlace >= grown ? reservation.cover(start, grown + leased, followed) : null;
        if (reserving != null) {
            chores.add(reserving);
        }
        return chores;
    }
}
