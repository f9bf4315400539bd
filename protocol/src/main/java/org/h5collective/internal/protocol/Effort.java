package org.h5collective.internal.protocol;

/**
 * What a domain cost.
 *
 * @param bytesIntoFilters with {@code bytesFromFilters}, the sizes of the chunks that were encoded
 */
public record Effort(
        long storedBytes,
        long bytesIntoFilters,
        long bytesFromFilters,
        long exchangeNanos,
        long filterNanos,
        long ioNanos) {
    public static final Effort NONE = new Effort(0, 0, 0, 0, 0, 0);

    public Effort plus(Effort other) {
        return new Effort(
                storedBytes + other.storedBytes,
                bytesIntoFilters + other.bytesIntoFilters,
                bytesFromFilters + other.bytesFromFilters,
                exchangeNanos + other.exchangeNanos,
                filterNanos + other.filterNanos,
                ioNanos + other.ioNanos);
    }
}
