package org.h5collective.rank;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import org.h5collective.data.Data;
import org.h5collective.data.ObjectInfo;
import org.h5collective.internal.protocol.FileId;
import org.h5collective.internal.protocol.Offer;
import org.h5collective.internal.protocol.Request;
import org.h5collective.internal.protocol.ToWorker;
import org.h5collective.internal.worker.Line;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Names;
import org.h5collective.model.Report;
import org.h5collective.model.Selection;
import org.jspecify.annotations.Nullable;

/**
 * A rank's handle on a file that all ranks share. The ranks' n-th collectives form one; a rank that waits in
 * {@link #commit} or has finished counts as empty in those that others still make.
 */
public final class SharedFile implements Transfers<Report, Long>, AutoCloseable {
    private record Async(CompletableFuture<ToWorker.Answer> answer, AtomicBoolean seen) {}

    /** The collectives that hold something and have not been run, each with its first path. */
    final Map<Collective, String> unrun = new LinkedHashMap<>();

    private final Rank rank;
    private final Line line;
    private final FileId id;
    private final Path path;
    private final Deque<Async> running = new ArrayDeque<>();

    SharedFile(Rank rank, Line line, FileId id, Path path) {
        this.rank = rank;
        this.line = line;
        this.id = id;
        this.path = path;
    }

    public Path path() {
        return path;
    }

    /** Starts this rank's part of a collective. */
    public Collective collective() {
        return new Collective(this, line, false);
    }

    /** Starts a call that this rank makes alone, without waiting for the others. */
    public Collective independent() {
        return new Collective(this, line, true);
    }

    @Override
    public Report write(String path, Selection selection, Data values) {
        return collective().write(path, selection, values).run().report();
    }

    @Override
    public Report read(String path, Selection selection, Data into) {
        return collective().read(path, selection, into).run().report();
    }

    /** @return the row at which this rank's rows start */
    @Override
    public Long append(String path, Data rows) {
        return collective().append(path, rows).run().offset(path);
    }

    /** @return the row at which this rank's rows start */
    @Override
    public Long join(String path, Data rows) {
        return collective().join(path, rows).run().offset(path);
    }

    /** The group or dataset at a path, if there is one. It needs no other rank. */
    public Optional<ObjectInfo> find(String path) {
        return Optional.ofNullable(
                call(new Request.Describe(Names.path(path)), null).info());
    }

    /** The group or dataset at a path. It needs no other rank. */
    public ObjectInfo describe(String path) {
        return find(path).orElseThrow(() -> new H5Exception(this.path + " has nothing at " + path));
    }

    /** Makes all that the ranks have done so far durable, in one step. It waits for every rank to commit or finish. */
    public void commit() {
        requireNoUnseenFailure();
        call(new Request.Commit(false), null);
    }

    /** Commits once every rank has finished, and closes the file. A scope does this by itself. */
    public void finish() {
        requireNoUnseenFailure();
        if (!unrun.isEmpty()) {
            throw giveUpWith("rank " + line.rank() + ", "
                    + Names.printable(unrun.values().iterator().next())
                    + ": a collective was built but never run; end it with run() or runAsync()");
        }
        rank.closed(this);
        checked(line.await(line.call(id, new Request.Commit(true), null)));
    }

    /** Does nothing after {@link #finish}. Otherwise it fails the file, since it cannot know that the rank's work is whole. */
    @Override
    public void close() {
        if (rank.isOpen(this)) {
            throw giveUpWith("rank " + line.rank() + " closed " + path
                    + " without calling finish(), so the file stands at its last commit");
        }
    }

    ToWorker.Answer call(Request request, @Nullable Offer offer) {
        requireUsable();
        return checked(line.await(line.call(id, request, offer)));
    }

    CompletionStage<Outcome> callAsync(Request.Transfer request, @Nullable Offer offer) {
        requireUsable();
        while (!running.isEmpty()
                && running.getFirst().answer.isDone()
                && (running.getFirst().seen.get()
                        || running.getFirst().answer.join().failure() == null)) {
            running.removeFirst();
        }
        Async call = new Async(line.call(id, request, offer), new AtomicBoolean());
        running.add(call);
        CompletableFuture<Outcome> stage = new Watched<>(call.seen);
        var unused = call.answer.thenAcceptAsync(
                answer -> {
                    String failure = answer.failure();
                    if (failure == null) {
                        stage.complete(new Outcome(request.claims(), answer));
                    } else {
                        stage.completeExceptionally(new CollectiveException(failure));
                    }
                },
                line.callbacks());
        return stage;
    }

    /** Fails the file for all ranks, and waits until it is closed and this rank's arrays are free. */
    void giveUp(String reason) {
        if (rank.isOpen(this)) {
            rank.closed(this);
            line.worker().accept(new ToWorker.GiveUp(id, reason));
            line.await(line.call(id, new Request.Commit(true), null));
            running.forEach(call -> line.await(call.answer));
        }
    }

    static ToWorker.Answer checked(ToWorker.Answer answer) {
        String failure = answer.failure();
        if (failure != null) {
            throw new CollectiveException(failure);
        }
        return answer;
    }

    private CollectiveException giveUpWith(String reason) {
        giveUp(reason);
        return new CollectiveException(reason);
    }

    private void requireNoUnseenFailure() {
        requireUsable();
        for (Async call = running.poll(); call != null; call = running.poll()) {
            String failure = call.answer.join().failure();
            if (failure != null && !call.seen.get()) {
                throw giveUpWith(failure);
            }
        }
    }

    private void requireUsable() {
        rank.requireOwner();
        if (!rank.isOpen(this)) {
            throw new H5Exception(path + " is closed; use a file only inside its scope, or before finish()");
        }
    }
}
