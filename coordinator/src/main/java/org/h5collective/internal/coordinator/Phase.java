package org.h5collective.internal.coordinator;

import java.util.Locale;

/** What a file's session is doing. It does one thing at a time. */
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
