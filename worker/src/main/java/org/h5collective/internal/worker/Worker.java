package org.h5collective.internal.worker;

import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.Behaviors;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.h5collective.internal.protocol.Offer;
import org.h5collective.internal.protocol.Post;
import org.h5collective.internal.protocol.ToCoordinator;
import org.h5collective.internal.protocol.ToWorker;
import org.h5collective.internal.tiling.Footprint;
import org.h5collective.model.H5Exception;

/** The actor of one rank. It sends the coordinator the rank's selections, possibly none, and never its values. */
public final class Worker {
    private final int rank;
    private final Calls calls;
    private final Post post;
    private final Executor analysts;

    private Worker(int rank, Calls calls, Post post, Executor analysts) {
        this.rank = rank;
        this.calls = calls;
        this.post = post;
        this.analysts = analysts;
    }

    /** The {@code analysts} sort long selections by tile, for many ranks at once */
    public static Behavior<ToWorker> create(int rank, Calls calls, Post post, Executor analysts) {
        return Behaviors.receiveMessage(new Worker(rank, calls, post, analysts)::receive);
    }

    private Behavior<ToWorker> receive(ToWorker message) {
        if (message instanceof ToWorker.Call call) {
            post.toCoordinator(new ToCoordinator.Submit(call.file(), rank, call.id(), call.request()));
        } else if (message instanceof ToWorker.Answer answer) {
            calls.finish(answer);
        } else if (message instanceof ToWorker.Survey survey) {
            analysts.execute(() -> survey(survey));
        } else if (message instanceof ToWorker.GiveUp giveUp) {
            post.toCoordinator(new ToCoordinator.Abort(giveUp.file(), giveUp.reason()));
        } else if (message instanceof ToWorker.End end) {
            post.toCoordinator(new ToCoordinator.RankEnded(end.run(), rank, end.failure()));
        }
        return Behaviors.same();
    }

    private void survey(ToWorker.Survey survey) {
        Offer offer = calls.offer(survey.request());
        if (offer == null) {
            return;
        }
        List<Footprint> footprints = new ArrayList<>();
        String refusal = null;
        try {
            survey.questions()
                    .forEach(question ->
                            footprints.add(offer.placement(question.claim(), question.tiling(), question.firstRow())
                                    .footprint()));
        } catch (RuntimeException | Error e) {
            refusal = "rank " + rank + ", "
                    + offer.path(survey.questions().get(footprints.size()).claim()) + ": " + H5Exception.describe(e);
        }
        post.toCoordinator(new ToCoordinator.Surveyed(survey.file(), rank, survey.request(), footprints, refusal));
    }
}
