package org.h5collective.rank;

import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import org.h5collective.internal.protocol.FileId;
import org.h5collective.internal.protocol.Request;
import org.h5collective.internal.protocol.ToWorker;
import org.h5collective.internal.worker.Line;
import org.h5collective.model.Access;
import org.h5collective.model.H5Exception;

/**
 * One rank of a job, for use on the thread that was given it. The ranks open the same files in the same order; one
 * that returns early counts as empty in the rest.
 */
public final class Rank {
    private final Line line;
    private final Thread owner = Thread.currentThread();
    private final Set<SharedFile> open = new LinkedHashSet<>();
    private int opened;

    private Rank(Line line) {
        this.line = line;
    }

    /**
     * The engine's way to run a rank on the present thread.
     *
     * @param thrown takes what the code threw, with the words in which the other ranks hear of it
     */
    public static void run(Line line, RankCode code, BiConsumer<String, Throwable> thrown) {
        Rank rank = new Rank(line);
        String failure = null;
        try {
            code.run(rank);
            if (!rank.open.isEmpty()) {
                throw new H5Exception("it returned without calling finish() on "
                        + rank.open.iterator().next().path());
            }
        } catch (Throwable e) {
            failure = rank.describe(e);
            if (!(e instanceof CollectiveException)) {
                thrown.accept(failure, e);
            }
            for (SharedFile file : List.copyOf(rank.open)) {
                file.giveUp(failure);
            }
        }
        line.worker().accept(new ToWorker.End(line.run(), failure));
    }

    /** This rank's number, from 0. */
    public int number() {
        return line.rank();
    }

    /** How many ranks the job has. */
    public int count() {
        return line.ranks();
    }

    /** Writes a new file, which is committed when every rank's code has returned. */
    public void create(Path path, FileCode code) throws Exception {
        open(path, Access.CREATE, code);
    }

    /** Like {@link #create}, but any old file is replaced by the first commit. */
    public void replace(Path path, FileCode code) throws Exception {
        open(path, Access.REPLACE, code);
    }

    /** Goes on from a file's last commit, with any number of ranks. */
    public void update(Path path, FileCode code) throws Exception {
        open(path, Access.UPDATE, code);
    }

    public void read(Path path, FileCode code) throws Exception {
        open(path, Access.READ, code);
    }

    public void open(Path path, Access access, FileCode code) throws Exception {
        SharedFile file = open(path, access);
        try {
            code.run(file);
        } catch (Throwable e) {
            file.giveUp(describe(e));
            throw e;
        }
        if (open.contains(file)) {
            file.finish();
        }
    }

    /** A file that outlives a scope. It must be {@link SharedFile#finish finished}, or the job fails. */
    public SharedFile open(Path path, Access access) {
        requireOwner();
        FileId id = new FileId(line.run(), opened++);
        SharedFile.checked(line.await(line.call(id, new Request.Open(path.toString(), access), null)));
        SharedFile file = new SharedFile(this, line, id, path);
        open.add(file);
        return file;
    }

    boolean isOpen(SharedFile file) {
        return open.contains(file);
    }

    void closed(SharedFile file) {
        open.remove(file);
    }

    void requireOwner() {
        if (!Thread.currentThread().equals(owner)) {
            throw new H5Exception("the handles of rank " + number() + " belong to its own thread, not to \""
                    + Thread.currentThread().getName()
                    + "\"; give each thread a rank, or hand the arrays to the rank's thread");
        }
    }

    private String describe(Throwable failure) {
        Throwable cause =
                failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
        return cause instanceof CollectiveException
                ? H5Exception.describe(cause)
                : "rank " + number() + (cause instanceof H5Exception ? ": " : " threw ") + H5Exception.describe(cause);
    }
}
