package org.h5collective.data;

import java.util.Objects;
import org.h5collective.internal.memory.Direction;
import org.h5collective.internal.memory.Elements;
import org.h5collective.internal.memory.Flat;
import org.h5collective.model.Datatype;
import org.h5collective.model.H5Exception;

/** An array of strings, enum constants or records. */
final class ObjectElements implements Elements {
    private final Object[] values;
    private final ObjectCodec codec;

    ObjectElements(Object[] values) {
        this.values = values;
        this.codec = ObjectCodec.of(values.getClass().getComponentType());
    }

    @Override
    public Datatype type() {
        return codec.type();
    }

    @Override
    public long count() {
        return values.length;
    }

    @Override
    public void move(Direction direction, long index, long length, Flat buffer, long at) {
        long size = codec.type().size();
        try {
            for (int i = 0; i < (int) length; i++) {
                if (direction == Direction.GATHER) {
                    codec.write(values[(int) index + i], buffer, (at + i) * size);
                } else {
                    values[(int) index + i] = codec.reader().read(buffer, (at + i) * size);
                }
            }
        } catch (ReflectiveOperationException e) {
            throw H5Exception.at(
                    values.getClass().getComponentType().getSimpleName(), Objects.requireNonNullElse(e.getCause(), e));
        }
    }
}
