package org.h5collective.internal.protocol;

/** What the coordinator asks of a node as a whole. */
public sealed interface ToNode extends Message {
    /**
     * Open the file if it is provably the coordinator's: it holds {@code proof} at {@code address}, and a file that
     * is only read also has this size and time of change.
     */
    record Attach(FileId file, String path, boolean writing, long base, long address, byte[] proof, String stamp)
            implements ToNode {}

    /** Make all that was written durable. */
    record Force(FileId file) implements ToNode {}

    /** Stop all work on the file and close it. */
    record Detach(FileId file) implements ToNode {}

    /** The answer to a lease. It bypasses the mailbox of the aggregator, which is waiting for it. */
    record Granted(FileId file, int aggregator, long address) implements ToNode {}

    /** Another node is gone, so nothing should wait for it. */
    record Lost(int node) implements ToNode {}

    /** A rank has failed, so the others should stop. */
    record RunFailed(int run, String failure) implements ToNode {}

    /** All ranks have ended and all their files are closed. */
    record RunEnded(int run) implements ToNode {}
}
