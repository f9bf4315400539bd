/** Turns settings into a running node. Depends on the engine, the cluster and management. */
@NullMarked
package org.h5collective.internal.launch;

import org.jspecify.annotations.NullMarked;
