package org.h5collective.internal.memory;

import org.h5collective.model.Datatype;

/** Elements seen as another type, for moving in one direction. */
final class Converted implements Elements {
    private static final int BATCH_BYTES = 32 * 1024;

    private final Elements inner;
    private final Datatype type;
    private final Conversion conversion;
    private final int size;
    private final int innerSize;

    Converted(Elements inner, Datatype type, Direction direction) {
        this.inner = inner;
        this.type = type;
        this.conversion = direction == Direction.GATHER
                ? Conversion.between(inner.type(), type)
                : Conversion.between(type, inner.type());
        this.size = type.size();
        this.innerSize = inner.type().size();
    }

    @Override
    public Datatype type() {
        return type;
    }

    @Override
    public long count() {
        return inner.count();
    }

    @Override
    public void move(Direction direction, long index, long length, Flat buffer, long at) {
        if (inner instanceof Flat flat) {
            convert(direction, flat, index, length, buffer, at);
            return;
        }
        long batch = Math.max(1, BATCH_BYTES / innerSize);
        for (long done = 0; done < length; done += batch) {
            long run = Math.min(batch, length - done);
            Flat staged = Flat.allocate(inner.type(), run);
            if (direction == Direction.GATHER) {
                inner.move(direction, index + done, run, staged, 0);
            }
            convert(direction, staged, 0, run, buffer, at + done);
            if (direction == Direction.SCATTER) {
                inner.move(direction, index + done, run, staged, 0);
            }
        }
    }

    private void convert(Direction direction, Flat own, long index, long length, Flat buffer, long at) {
        if (direction == Direction.GATHER) {
            conversion.convert(own, index * innerSize, innerSize, buffer, at * size, size, length);
        } else {
            conversion.convert(buffer, at * size, size, own, index * innerSize, innerSize, length);
        }
    }
}
