package org.h5collective.internal.coordinator;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.h5collective.internal.protocol.Request;
import org.h5collective.internal.protocol.ToCoordinator;
import org.jspecify.annotations.Nullable;

/**
 * The requests that wait on one file, a queue for each rank. A collective starts when every rank is at a collective,
 * a commit or its end; only those at a collective take part, and the rest count as empty.
 */
final class Rendezvous {
    private final int ranks;
    private final BitSet ended;
    private final List<@Nullable Deque<ToCoordinator.Submit>> queues;
    private final Deque<ToCoordinator.Submit> alone = new ArrayDeque<>();
    /** The ranks that the next collective need not wait for, and those among them at a transfer or a commit. */
    private final BitSet arrived = new BitSet();

    private final BitSet transferring = new BitSet();
    private final BitSet committing = new BitSet();
    private int present;

    /** @param ended the ranks whose code has returned; the caller keeps it up to date */
    Rendezvous(int ranks, BitSet ended) {
        this.ranks = ranks;
        this.ended = ended;
        this.queues = new ArrayList<>(Collections.nCopies(ranks, null));
        ended.stream().forEach(this::look);
    }

    void add(ToCoordinator.Submit submit) {
        Deque<ToCoordinator.Submit> queue = queues.get(submit.rank());
        if (queue == null) {
            queue = new ArrayDeque<>(2);
            queues.set(submit.rank(), queue);
        }
        queue.add(submit);
        if (queue.size() == 1) {
            look(submit.rank());
        }
    }

    void ended(int rank) {
        if (head(rank) == null) {
            look(rank);
        }
    }

    /** A request that needs no other rank. */
    ToCoordinator.@Nullable Submit nextAlone() {
        return alone.peek();
    }

    /** The requests of the next collective or commit, in rank order; null while a rank is awaited. */
    @Nullable
    List<ToCoordinator.Submit> nextMeeting() {
        if (present < ranks) {
            return null;
        }
        BitSet meeting = !transferring.isEmpty() ? transferring : !committing.isEmpty() ? committing : arrived;
        List<ToCoordinator.Submit> requests = new ArrayList<>();
        for (int rank = meeting.nextSetBit(0); rank >= 0; rank = meeting.nextSetBit(rank + 1)) {
            ToCoordinator.Submit head = head(rank);
            if (head != null) {
                requests.add(head);
            }
        }
        return requests;
    }

    void served(int rank) {
        ToCoordinator.Submit served = requireNonNull(queues.get(rank)).remove();
        if (!arrived.get(rank)) {
            alone.remove(served);
        }
        look(rank);
    }

    /** Takes all requests away. */
    List<ToCoordinator.Submit> drain() {
        List<ToCoordinator.Submit> all =
                queues.stream().filter(Objects::nonNull).flatMap(Deque::stream).toList();
        Collections.fill(queues, null);
        alone.clear();
        return all;
    }

    /** Whether some rank waits for others. */
    boolean waiting() {
        for (int rank = arrived.nextSetBit(0); rank >= 0; rank = arrived.nextSetBit(rank + 1)) {
            if (head(rank) != null) {
                return true;
            }
        }
        return false;
    }

    BitSet arrived() {
        return arrived;
    }

    BitSet awaited() {
        BitSet awaited = (BitSet) arrived.clone();
        awaited.flip(0, ranks);
        return awaited;
    }

    private ToCoordinator.@Nullable Submit head(int rank) {
        Deque<ToCoordinator.Submit> queue = queues.get(rank);
        return queue == null ? null : queue.peek();
    }

    private void look(int rank) {
        ToCoordinator.Submit head = head(rank);
        Request request = head == null ? null : head.request();
        boolean transfers = request instanceof Request.Transfer transfer && !transfer.independent();
        boolean here = transfers || request instanceof Request.Commit || (head == null && ended.get(rank));
        present += (here ? 1 : 0) - (arrived.get(rank) ? 1 : 0);
        arrived.set(rank, here);
        transferring.set(rank, transfers);
        committing.set(rank, request instanceof Request.Commit commit && !commit.last());
        if (head != null && !here) {
            alone.add(head);
        }
    }
}
