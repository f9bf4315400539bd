/** Files as sources of values: NumPy arrays and HDF5 datasets, streamed in bounded memory. Depends on the rest of the format. */
@NullMarked
package org.h5collective.internal.format.source;

import org.jspecify.annotations.NullMarked;
