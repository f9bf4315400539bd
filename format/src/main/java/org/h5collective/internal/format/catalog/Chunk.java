package org.h5collective.internal.format.catalog;

import org.h5collective.model.Dims;

/**
 * A stored chunk.
 *
 * @param origin the coordinates of its first element
 * @param mask a bit for each filter that it skipped
 */
public record Chunk(Dims origin, long address, int size, int mask) {}
