package org.h5collective.internal.plan;

import java.io.IOException;
import org.h5collective.internal.format.io.Storage;

/** Blocking work on the file that must be done before aggregators start. */
public interface Chore {
    void run(Storage storage) throws IOException;
}
