package org.h5collective.internal.protocol;

/** What a domain cost. */
public record Effort(long storedBytes, long exchangeNanos, long filterNanos, long ioNanos) {
    public static final Effort NONE = new Effort(0, 0, 0, 0);

    public Effort plus(Effort other) {
        return new Effort(
                storedBytes + other.storedBytes,
                exchangeNanos + other.exchangeNanos,
                filterNanos + other.filterNanos,
                ioNanos + other.ioNanos);
    }
}
