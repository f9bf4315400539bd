/** One node of a job: its actors, its ranks' threads and the post between them. Depends on the coordinator and the worker. */
@NullMarked
package org.h5collective.internal.node;

import org.jspecify.annotations.NullMarked;
