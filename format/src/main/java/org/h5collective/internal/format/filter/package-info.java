/**
 * The chunk filters, both ways. Depends on the model, data and memory.
 */
@NullMarked
package org.h5collective.internal.format.filter;

import org.jspecify.annotations.NullMarked;
