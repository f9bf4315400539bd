/**
 * What workers, the coordinator and aggregators say to each other, and the settings that they share. Depends on the
 * model, data, memory and tiling.
 */
@NullMarked
package org.h5collective.internal.protocol;

import org.jspecify.annotations.NullMarked;
