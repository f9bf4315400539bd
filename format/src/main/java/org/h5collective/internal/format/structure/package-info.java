/**
 * The byte layouts of the HDF5 File Format Specification, a class for each, under the specification's names. Offsets
 * and lengths have 8 bytes. Depends on the model, data, memory and file access.
 */
@NullMarked
package org.h5collective.internal.format.structure;

import org.jspecify.annotations.NullMarked;
