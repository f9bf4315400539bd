/** Measurements that have no peer: the kernels under JMH, unusual shapes, and scale. */
@NullMarked
package org.h5collective.benchmarks;

import org.jspecify.annotations.NullMarked;
