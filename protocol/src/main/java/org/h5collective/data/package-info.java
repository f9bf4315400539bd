/**
 * What users hand to a file: arrays of values, small values for attributes, and descriptions of datasets. Depends on
 * the model and on memory.
 */
@NullMarked
package org.h5collective.data;

import org.jspecify.annotations.NullMarked;
