package org.h5collective.internal.coordinator;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.h5collective.internal.protocol.Effort;
import org.h5collective.model.Report;
import org.jspecify.annotations.Nullable;

/** What the coordinator shows of its work. Any thread may read it. */
public final class Monitor {
    /**
     * An open file. Lists of ranks are ranges, as in "0-2, 7".
     *
     * @param since when the present phase began
     * @param domains how many of the last plan's domains went to each aggregator
     */
    public record FileStatus(
            String path,
            String mode,
            long collectives,
            long commits,
            String phase,
            String since,
            String arrived,
            String awaited,
            String writingNodes,
            Map<Integer, Integer> domains,
            @Nullable Report last) {}

    /** All open files, and the last thing that went wrong. */
    public record Status(List<FileStatus> files, @Nullable String lastError) {}

    private volatile Report written = Report.EMPTY;
    private volatile Effort writing = Effort.NONE;
    private volatile Report read = Report.EMPTY;
    private final AtomicLong collectives = new AtomicLong();
    private final AtomicLong commits = new AtomicLong();
    private final AtomicLong commitNanos = new AtomicLong();
    private volatile double progress;
    private volatile @Nullable String lastError;
    private volatile Supplier<CompletionStage<List<FileStatus>>> files =
            () -> CompletableFuture.completedFuture(List.of());

    /** The sums over all collectives that wrote, and the flushes of all commits. */
    public Report written() {
        return written;
    }

    /** The sum over all domains written, up to the last one of a collective that is still under way. */
    public Effort writing() {
        return writing;
    }

    public Report read() {
        return read;
    }

    public long collectives() {
        return collectives.get();
    }

    public long commits() {
        return commits.get();
    }

    public long commitNanos() {
        return commitNanos.get();
    }

    public CompletionStage<Status> status() {
        return files.get().thenApply(open -> new Status(open, lastError));
    }

    void serve(Supplier<CompletionStage<List<FileStatus>>> source) {
        files = source;
    }

    synchronized void moved(Report report, boolean reading) {
        if (reading) {
            read = read.plus(report);
        } else {
            written = written.plus(report);
        }
    }

    /** The part of the latest collective's domains that is done. */
    public double progress() {
        return progress;
    }

    synchronized void wrote(Effort effort) {
        writing = writing.plus(effort);
    }

    void progress(double fraction) {
        progress = fraction;
    }

    void collectives(int count) {
        collectives.addAndGet(count);
    }

    void commit(long nanos) {
        commits.incrementAndGet();
        commitNanos.addAndGet(nanos);
    }

    void error(String message) {
        lastError = message;
    }
}
