/** Plans the joining of per-rank files into one, and carries it out through the public API. Depends on file sources and on the literals of job files. */
@NullMarked
package org.h5collective.internal.merge;

import org.jspecify.annotations.NullMarked;
