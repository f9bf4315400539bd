package org.h5collective.rank;

import org.h5collective.model.H5Exception;

/** The failure of a call on a shared file. Every rank that took part gets the same message. */
public final class CollectiveException extends H5Exception {
    CollectiveException(String message) {
        super(message);
    }
}
