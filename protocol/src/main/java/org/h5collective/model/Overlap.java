package org.h5collective.model;

/** What a collective does when two blocks hold the same element. */
public enum Overlap {
    /** Equal bytes pass, as with ghost cells. Anything else fails the collective. */
    MUST_AGREE,
    /** The value of the highest rank is kept, and of that rank's last block. */
    HIGHEST_RANK_WINS
}
