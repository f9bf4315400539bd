/**
 * File access: positional reads and writes, locks, and the way a new file appears. Depends on the model and on
 * memory.
 */
@NullMarked
package org.h5collective.internal.format.io;

import org.jspecify.annotations.NullMarked;
