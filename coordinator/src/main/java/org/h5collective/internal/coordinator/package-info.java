/** The coordinator actor: it meets the ranks of each file, runs their collectives and commits, and owns all metadata. Depends on settlement, planning and the aggregators' files. */
@NullMarked
package org.h5collective.internal.coordinator;

import org.jspecify.annotations.NullMarked;
