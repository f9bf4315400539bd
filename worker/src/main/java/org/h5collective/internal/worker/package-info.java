/** The worker actor, which stands for one rank, and the rank's line to it. Depends on the protocol. */
@NullMarked
package org.h5collective.internal.worker;

import org.jspecify.annotations.NullMarked;
