package org.h5collective.internal.settle;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.h5collective.data.DatasetSpec;
import org.h5collective.internal.format.catalog.Dataset;

/** The datasets of a file that have no values and whose type was a guess, each with what was declared. */
public final class Guesses {
    final Map<Dataset, Optional<DatasetSpec>> open = new HashMap<>();
}
