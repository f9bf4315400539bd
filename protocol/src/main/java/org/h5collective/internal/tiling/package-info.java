/**
 * Selection algebra: which tiles a block touches, and the runs that it has in each. Plain functions; depends on the
 * model and on memory.
 */
@NullMarked
package org.h5collective.internal.tiling;

import org.jspecify.annotations.NullMarked;
