package org.h5collective.internal.protocol;

/** Anything that may cross between nodes. Between two nodes, messages arrive once and in order. */
public sealed interface Message permits ToCoordinator, ToWorker, ToAggregator, ToNode {}
