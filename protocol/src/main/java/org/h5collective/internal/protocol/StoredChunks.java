package org.h5collective.internal.protocol;

import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.h5collective.data.Schema;
import org.h5collective.internal.memory.Elements;
import org.h5collective.model.Dims;
import org.jspecify.annotations.Nullable;

/** Values that lie in a file as filtered chunks, which may be copied without being decoded. */
public interface StoredChunks extends Elements {
    /**
     * What appends the stored bytes of a chunk to a buffer, or null if a dataset of the target schema cannot use them.
     *
     * @param origin counted from the first of these values
     * @param shape the shape that the values take in the target
     */
    @Nullable
    Consumer<ByteBuffer> stored(Schema target, Dims origin, Dims shape);
}
