/** The read-only HTTP endpoints: Akka Management's, the state of the files, metrics and a live page. Depends on the engine. */
@NullMarked
package org.h5collective.internal.management;

import org.jspecify.annotations.NullMarked;
