/** Aggregator actors, which assemble, filter, write and read file domains, and the files that they hold open on a node. Depends on the protocol and the format. */
@NullMarked
package org.h5collective.internal.aggregator;

import org.jspecify.annotations.NullMarked;
