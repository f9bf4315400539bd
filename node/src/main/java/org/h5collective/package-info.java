/** Starts a job, in one JVM or on a cluster. Programs begin with {@link org.h5collective.Job}. */
@NullMarked
package org.h5collective;

import org.jspecify.annotations.NullMarked;
