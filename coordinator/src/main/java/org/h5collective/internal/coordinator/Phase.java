package org.h5collective.internal.coordinator;

import java.util.Locale;

/** What keeps a file's session from the next request. Values that are with the aggregators need not, so it may be idle while they move. */
enum Phase {
    OPENING,
    IDLE,
    PLANNING,
    SURVEYING,
    MOVING,
    COMMITTING,
    CLOSING,
    CLOSED;

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
