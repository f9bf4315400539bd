package org.h5collective.internal.worker;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.h5collective.internal.protocol.FileId;
import org.h5collective.internal.protocol.Offer;
import org.h5collective.internal.protocol.Offers;
import org.h5collective.internal.protocol.Request;
import org.h5collective.internal.protocol.ToWorker;
import org.jspecify.annotations.Nullable;

/** The calls of one rank that await an answer. Each ends exactly once, and only when its arrays are free. */
public final class Calls {
    private record Pending(ToWorker.Call call, CompletableFuture<ToWorker.Answer> answer) {}

    private final int rank;
    private final Offers offers;
    private final Map<Long, Pending> pending = new HashMap<>();
    private long last;
    private @Nullable String cut;

    public Calls(int rank, Offers offers) {
        this.rank = rank;
        this.offers = offers;
    }

    public CompletableFuture<ToWorker.Answer> start(
            FileId file, Request request, @Nullable Offer offer, Consumer<ToWorker> worker) {
        CompletableFuture<ToWorker.Answer> answer = new CompletableFuture<>();
        ToWorker.Call call;
        synchronized (this) {
            if (cut != null) {
                return CompletableFuture.completedFuture(ToWorker.Answer.of(0, cut));
            }
            call = new ToWorker.Call(file, ++last, request, offer);
            pending.put(call.id(), new Pending(call, answer));
            if (offer != null) {
                offers.add(rank, call.id(), offer);
            }
        }
        worker.accept(call);
        return answer;
    }

    /** Fails all calls, now and later, because no answer will come. */
    public void cut(String reason) {
        List<Pending> open;
        synchronized (this) {
            cut = cut != null ? cut : reason;
            open = List.copyOf(pending.values());
        }
        for (Pending one : open) {
            finish(ToWorker.Answer.of(
                    one.call.id(),
                    one.call.request() instanceof Request.Commit
                            ? reason + "; " + Request.Commit.UNKNOWN_OUTCOME
                            : reason));
        }
    }

    synchronized @Nullable Offer offer(long id) {
        Pending found = pending.get(id);
        return found == null ? null : found.call.offer();
    }

    void finish(ToWorker.Answer answer) {
        Pending found;
        synchronized (this) {
            found = pending.remove(answer.request());
        }
        if (found == null) {
            return;
        }
        Offer offer = found.call.offer();
        if (offer == null) {
            found.answer.complete(answer);
        } else {
            offers.remove(rank, answer.request());
            offer.withdraw(() -> found.answer.complete(answer));
        }
    }
}
