package org.h5collective.internal.protocol;

/** An aggregator's protocol. */
public sealed interface ToAggregator extends Message {
    /** A file domain to write or read. */
    record Work(FileId file, long number, Domain domain) implements ToAggregator {}
}
