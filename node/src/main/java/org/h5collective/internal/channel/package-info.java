/** The data channel: values go straight between an aggregator and the node of a rank, over sockets of their own. TCP gives the back-pressure. Depends on the protocol. */
@NullMarked
package org.h5collective.internal.channel;

import org.jspecify.annotations.NullMarked;
