package org.h5collective.internal.format.catalog;

import static java.util.Objects.requireNonNull;

import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.h5collective.data.Schema;
import org.h5collective.internal.format.io.Storage;
import org.h5collective.internal.format.structure.BTreeV2;
import org.h5collective.internal.format.structure.ChunkArrays;
import org.h5collective.internal.format.structure.In;
import org.h5collective.internal.format.structure.LayoutMessage;
import org.h5collective.internal.format.structure.Out;
import org.h5collective.internal.tiling.Tiling;
import org.h5collective.model.Dims;

/** Reads any of HDF5's six chunk indexes into a dataset. */
final class ChunkIndexes {
    private final Storage storage;
    private final Dataset dataset;
    private final LayoutMessage layout;
    private final Schema schema;
    private final Dims chunks;
    private final long end;
    private final int rawSize;

    ChunkIndexes(Storage storage, Dataset dataset, LayoutMessage layout, long end) {
        this.storage = storage;
        this.dataset = dataset;
        this.layout = layout;
        this.schema = dataset.schema;
        this.chunks = requireNonNull(layout.chunks());
        this.end = end;
        if (chunks.axes() != schema.shape().axes() || chunks.elements() == 0) {
            throw In.damaged("chunks " + chunks + " do not go with shape " + schema.shape());
        }
        if (chunks.elements() > Schema.MAX_CHUNK_BYTES / schema.type().size()) {
            throw In.unsupported("chunks of over 1 GiB");
        }
        this.rawSize = (int) chunks.elements() * schema.type().size();
    }

    void load() {
        long address = layout.address();
        if (address == Out.UNDEFINED) {
            return;
        }
        switch (layout.kind()) {
            case BTREE_V1 -> dataset.chunks.load(storage, address);
            case SINGLE_CHUNK ->
                add(
                        Dims.filled(chunks.axes(), 0),
                        address,
                        layout.single() > 0 ? layout.single() : rawSize,
                        layout.singleMask());
            case IMPLICIT -> {
                long count = Tiling.chunked(schema.maxShape(), chunks).grid().elements();
                for (long number = 0; number < count; number++) {
                    add(origin(number), address + number * rawSize, rawSize, 0);
                }
            }
            case FIXED_ARRAY ->
                ChunkArrays.fixed(storage, address, (number, entry) -> add(entry, () -> origin(number)));
            case EXTENSIBLE_ARRAY ->
                ChunkArrays.extensible(storage, address, (number, entry) -> add(entry, () -> origin(number)));
            default ->
                BTreeV2.forEach(
                        storage,
                        address,
                        entry -> add(
                                entry.take(entry.remaining() - 8L * chunks.axes()),
                                () -> Dims.of(IntStream.range(0, chunks.axes())
                                        .mapToLong(axis -> entry.u64() * chunks.get(axis))
                                        .toArray())));
        }
        dataset.chunks.forEach(this::requireSound);
    }

    /** Arrays number chunks by the maximum shape, with the unlimited axis as the slowest. */
    private Dims origin(long number) {
        long[] origin = new long[chunks.axes()];
        long rest = number;
        int unlimited = -1;
        for (int axis = origin.length - 1; axis >= 0; axis--) {
            long most = schema.maxShape().get(axis);
            if (most == Dims.UNLIMITED) {
                unlimited = axis;
            } else {
                long across = Math.max(1, (most - 1) / chunks.get(axis) + 1);
                origin[axis] = rest % across * chunks.get(axis);
                rest /= across;
            }
        }
        if (unlimited >= 0) {
            origin[unlimited] = rest * chunks.get(unlimited);
        }
        return Dims.of(origin);
    }

    /** An address and, if there are filters, a size and a mask. */
    private void add(In entry, Supplier<Dims> origin) {
        long address = entry.u64();
        boolean filtered = entry.remaining() > 4;
        if (address != Out.UNDEFINED) {
            add(
                    origin.get(),
                    address,
                    filtered ? entry.number(entry.remaining() - 4) : rawSize,
                    filtered ? (int) entry.u32() : 0);
        }
    }

    private void add(Dims origin, long address, long size, int mask) {
        boolean raw = layout.rawEdges()
                && IntStream.range(0, chunks.axes())
                        .anyMatch(axis -> origin.get(axis) + chunks.get(axis)
                                > schema.shape().get(axis));
        Chunk chunk = new Chunk(origin, address, size > Integer.MAX_VALUE ? -1 : (int) size, raw ? -1 : mask);
        requireSound(chunk);
        dataset.chunks.put(chunk);
    }

    private void requireSound(Chunk chunk) {
        boolean sound = chunk.address() >= 0
                && chunk.size() > 0
                && chunk.size() <= end - chunk.address()
                && (chunk.size() == rawSize || !schema.filters().isEmpty());
        for (int axis = 0; axis < chunks.axes(); axis++) {
            sound &= chunk.origin().get(axis) >= 0 && chunk.origin().get(axis) % chunks.get(axis) == 0;
        }
        if (!sound) {
            throw In.damaged("the index has an impossible entry for the chunk at " + chunk.origin());
        }
    }
}
