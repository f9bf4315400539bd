/** Cuts the tiles that a collective touches into file domains, and tracks where each tile's contents are. Depends on the protocol and the catalog, and not on Akka. */
@NullMarked
package org.h5collective.internal.plan;

import org.jspecify.annotations.NullMarked;
