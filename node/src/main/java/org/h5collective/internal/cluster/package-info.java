/** Nodes on Akka Cluster: how they meet, how their messages arrive once and in order, and how a loss is noticed. Depends on the engine and the data channel. */
@NullMarked
package org.h5collective.internal.cluster;

import org.jspecify.annotations.NullMarked;
