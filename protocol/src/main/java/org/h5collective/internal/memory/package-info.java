/**
 * Elements as bytes: where they lie, how they are copied and converted, and the buffers that hold them. Depends on
 * the model.
 */
@NullMarked
package org.h5collective.internal.memory;

import org.jspecify.annotations.NullMarked;
