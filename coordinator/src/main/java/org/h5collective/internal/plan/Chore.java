package org.h5collective.internal.plan;

import java.io.IOException;
import org.h5collective.internal.format.io.Storage;

/** Blocking work on the file that must be done before aggregators start. Other rounds go on meanwhile, so it leaves the catalog alone. */
public interface Chore {
    void run(Storage storage) throws IOException;
}
