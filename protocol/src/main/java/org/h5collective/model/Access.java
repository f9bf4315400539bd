package org.h5collective.model;

/** How a file is opened. */
public enum Access {
    /** A new file. It appears with its first commit, and an existing one is an error. */
    CREATE,
    /** A new file that takes the place of any old one, with its first commit. */
    REPLACE,
    /** An existing file, going on from its last commit. */
    UPDATE,
    READ
}
