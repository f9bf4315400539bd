/** A file's groups, datasets, attributes and free space, held in memory and committed copy-on-write. One thread uses a catalog at a time. Depends on the structures and on file access. */
@NullMarked
package org.h5collective.internal.format.catalog;

import org.jspecify.annotations.NullMarked;
