package org.h5collective.internal.coordinator;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.h5collective.internal.protocol.ToCoordinator;
import org.jspecify.annotations.Nullable;

/**
 * The movements of one file: one that still takes transfers, and those under way. While values move into contiguous
 * datasets, later collectives that touch other datasets are settled and started. All are answered in order.
 */
final class Movements {
    private static final int MOST_UNDER_WAY = 4;

    private final Deque<Movement> underWay = new ArrayDeque<>();
    private @Nullable Movement open;

    /** Whether the next request must wait until all has moved. */
    private boolean draining;

    boolean underWay() {
        return !underWay.isEmpty();
    }

    /** Whether it is worth looking at the next request. */
    boolean receptive() {
        return underWay.isEmpty()
                || (!draining
                        && underWay.size() < MOST_UNDER_WAY
                        && underWay.getLast().passable());
    }

    /** Whether some requests may be served before the accepted values have moved. If not, all moves first. */
    boolean admits(List<ToCoordinator.Submit> requests) {
        if (open == null && underWay.isEmpty()) {
            return true;
        }
        draining |= (open != null && !open.extendable()) || !Movement.onlyAdds(requests);
        return !draining;
    }

    /** Whether a settled transfer touches no element that is on its way. If it does, all moves first. */
    boolean fits(Transfer transfer) {
        if (open == null && underWay.isEmpty()) {
            return true;
        }
        transfer.parts.forEach((dataset, part) -> {
            draining |= part.values() > 0 && open != null && !open.fits(dataset, part);
            for (Movement earlier : underWay) {
                draining |= part.values() > 0 && earlier.touches(dataset);
            }
        });
        return !draining;
    }

    void add(Transfer transfer, Supplier<Movement> fresh) {
        open = open != null ? open : fresh.get();
        open.add(transfer);
    }

    /**
     * Starts the open movement if it is due, and returns whether it was.
     *
     * @param more whether another request is waiting
     */
    boolean startDue(boolean more) {
        Movement due = open;
        if (due == null || !(draining || due.full() || (!more && underWay.isEmpty()))) {
            return false;
        }
        open = null;
        underWay.add(due);
        due.start(more && !draining);
        return true;
    }

    /** Takes away the oldest movement, if it is over. */
    @Nullable
    Movement nextOver() {
        Movement over = !underWay.isEmpty() && underWay.getFirst().over() ? underWay.removeFirst() : null;
        draining &= open != null || !underWay.isEmpty();
        return over;
    }

    /** Takes all unanswered requests away. */
    List<ToCoordinator.Submit> drain() {
        List<ToCoordinator.Submit> requests = Stream.concat(underWay.stream(), Stream.ofNullable(open))
                .flatMap(Movement::requests)
                .toList();
        underWay.clear();
        open = null;
        return requests;
    }
}
