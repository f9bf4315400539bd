/** The workloads that are timed beside parallel HDF5, with the same values as {@code benchmarks/phdf5_peer.c}. They use only the public API. */
@NullMarked
package org.h5collective.internal.bench;

import org.jspecify.annotations.NullMarked;
