/** Turns what all ranks say in a collective into changes of the catalog, or into one refusal. Depends on the protocol and the catalog, and not on Akka. */
@NullMarked
package org.h5collective.internal.settle;

import org.jspecify.annotations.NullMarked;
