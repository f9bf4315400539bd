package org.h5collective.internal.coordinator;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.h5collective.internal.format.catalog.Dataset;
import org.h5collective.internal.protocol.ToCoordinator;
import org.jspecify.annotations.Nullable;

/**
 * The movements of one file: one that still takes transfers, and those under way. While values move into contiguous
 * datasets, later collectives that touch other datasets are settled and started. Movements are answered in order.
 */
final class Movements {
    private static final int MOST_UNDER_WAY = 4;

    private final Deque<Movement> underWay = new ArrayDeque<>();
    private @Nullable Movement open;

    /** Whether the next request must wait until all has moved. */
    private boolean finishing;

    boolean underWay() {
        return !underWay.isEmpty();
    }

    /** Whether it is worth looking at the next request. */
    boolean receptive() {
        return underWay.isEmpty()
                || (!finishing
                        && underWay.size() < MOST_UNDER_WAY
                        && underWay.getLast().allowsOverlap());
    }

    /** Whether some requests may be settled before the accepted values have moved. */
    boolean admits(List<ToCoordinator.Submit> requests) {
        return isEmpty() || (!finishing && (open == null || open.extendable()) && Movement.onlyAdds(requests));
    }

    /** Whether a settled transfer touches no element that is on its way. */
    boolean fits(Transfer transfer) {
        if (isEmpty()) {
            return true;
        }
        for (Map.Entry<Dataset, Transfer.Part> part : transfer.parts.entrySet()) {
            if (part.getValue().values() > 0 && !fits(part.getKey(), part.getValue())) {
                return false;
            }
        }
        return true;
    }

    /** Admits nothing until all accepted values have moved. */
    void finishFirst() {
        finishing = true;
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
        if (due == null || !(finishing || due.full() || (!more && underWay.isEmpty()))) {
            return false;
        }
        open = null;
        underWay.add(due);
        due.start(more && !finishing);
        return true;
    }

    /** Takes away the oldest movements, as far as they are over. */
    void takeOver(Consumer<Movement> over) {
        while (!underWay.isEmpty() && underWay.getFirst().over()) {
            over.accept(underWay.removeFirst());
        }
        finishing &= !isEmpty();
    }

    List<ToCoordinator.Submit> takeUnanswered() {
        List<ToCoordinator.Submit> requests = Stream.concat(underWay.stream(), Stream.ofNullable(open))
                .flatMap(Movement::requests)
                .toList();
        underWay.clear();
        open = null;
        return requests;
    }

    private boolean isEmpty() {
        return open == null && underWay.isEmpty();
    }

    private boolean fits(Dataset dataset, Transfer.Part part) {
        for (Movement earlier : underWay) {
            if (earlier.touches(dataset)) {
                return false;
            }
        }
        return open == null || open.fits(dataset, part);
    }
}
