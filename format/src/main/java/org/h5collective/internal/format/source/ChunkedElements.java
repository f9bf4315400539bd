package org.h5collective.internal.format.source;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Consumer;
import org.h5collective.data.Schema;
import org.h5collective.internal.format.catalog.Chunk;
import org.h5collective.internal.format.catalog.Dataset;
import org.h5collective.internal.format.filter.Pipeline;
import org.h5collective.internal.format.io.Storage;
import org.h5collective.internal.memory.Direction;
import org.h5collective.internal.memory.Elements;
import org.h5collective.internal.memory.Flat;
import org.h5collective.internal.memory.Heap;
import org.h5collective.internal.memory.Strided;
import org.h5collective.internal.protocol.StoredChunks;
import org.h5collective.internal.tiling.Locator;
import org.h5collective.internal.tiling.Tiling;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;

/** The elements of a chunked dataset, in row-major order. */
final class ChunkedElements implements StoredChunks {
    private record Key(Dataset dataset, long tile) {}

    private final Storage storage;
    private final Dataset dataset;
    private final Schema schema;
    private final Tiling tiling;
    private final Heap heap;
    private final DecodedChunks decoded;

    ChunkedElements(Storage storage, Dataset dataset, Heap heap, DecodedChunks decoded) {
        this.storage = storage;
        this.dataset = dataset;
        this.schema = dataset.schema();
        this.tiling = Tiling.chunked(schema.shape(), requireNonNull(schema.chunks()));
        this.heap = heap;
        this.decoded = decoded;
    }

    @Override
    public Datatype type() {
        return schema.type();
    }

    @Override
    public long count() {
        return schema.shape().elements();
    }

    @Override
    public void move(Direction direction, long index, long length, Flat buffer, long at) {
        move(direction, index, length, length, 1, buffer, at, length);
    }

    @Override
    public void move(
            Direction direction,
            long index,
            long indexStride,
            long length,
            long repeat,
            Flat buffer,
            long at,
            long atStride) {
        Locator locator = new Locator(tiling);
        long tile = -1;
        Elements chunk = this;
        for (long run = 0; run < repeat; run++) {
            for (long done = 0; done < length; done += locator.room()) {
                locator.locate(index + run * indexStride + done);
                if (locator.tile() != tile) {
                    tile = locator.tile();
                    chunk = chunk(tile);
                }
                chunk.move(
                        direction,
                        locator.at(),
                        Math.min(locator.room(), length - done),
                        buffer,
                        at + run * atStride + done);
            }
        }
    }

    @Override
    public @Nullable Consumer<ByteBuffer> stored(Schema target, Dims origin, Dims part) {
        Chunk chunk = dataset.chunk(origin);
        boolean same = chunk != null
                && chunk.mask() == 0
                && !type().variable()
                && part.equals(schema.shape())
                && target.type().equals(type())
                && Objects.equals(target.chunks(), schema.chunks())
                && target.filters().equals(schema.filters())
                && chunk.size() <= Pipeline.bound(schema.filters(), (long) tiling.elements() * type().size());
        return !same || chunk == null
                ? null
                : into -> {
                    try {
                        storage.read(into.slice(into.position(), chunk.size()), chunk.address());
                        into.position(into.position() + chunk.size());
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                };
    }

    private Elements chunk(long tile) {
        return decoded.get(
                new Key(dataset, tile),
                Elements.class,
                () -> {
                    Chunk chunk = dataset.chunk(tiling.origin(tile));
                    try {
                        return chunk == null
                                ? Strided.of(schema.fill().flat(), 0, new long[] {tiling.elements()}, new long[] {0})
                                : new Flat(type(), decoded.decode(storage, schema, chunk), heap);
                    } catch (H5Exception | UncheckedIOException e) {
                        throw H5Exception.at(storage.name() + ":" + dataset.path() + " at " + tiling.origin(tile), e);
                    }
                },
                values -> values instanceof Flat flat ? flat.memory().size() : 0);
    }
}
