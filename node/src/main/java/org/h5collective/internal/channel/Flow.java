package org.h5collective.internal.channel;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.h5collective.internal.memory.Direction;
import org.h5collective.internal.memory.Elements;
import org.h5collective.internal.memory.Flat;
import org.h5collective.internal.memory.Heap;
import org.h5collective.internal.memory.Memory;
import org.h5collective.internal.tiling.RunSink;
import org.h5collective.model.Datatype;
import org.h5collective.model.H5Exception;

/**
 * The values of one piece on their way through a connection, packed in frames. On the rank's node it is the sink of
 * the piece's runs; to the aggregator it looks like the rank's array, which must be moved strictly in order.
 *
 * <pre>frame: 0 | elements | for variable lengths: count | length and bytes of each value</pre>
 */
final class Flow implements Elements, RunSink {
    private static final int BATCH = 4096;
    private static final int[] IN_ORDER = IntStream.range(0, BATCH).toArray();

    /** The connection has failed, as opposed to a file behind the values. */
    static final class Broken extends H5Exception {
        Broken(IOException cause) {
            super(describe(cause), cause);
        }
    }

    private final Conduit conduit;
    private final Datatype type;
    private final Direction direction;
    private final boolean variable;
    private long left;
    private Flat frame;
    private long position;
    private long length;

    /** @param direction GATHER on the side that sends */
    Flow(Conduit conduit, Datatype type, long count, Direction direction) {
        this.conduit = conduit;
        this.type = type;
        this.direction = direction;
        this.variable = type.variable();
        this.left = count;
        this.frame = Flat.allocate(type, 0);
    }

    @Override
    public Datatype type() {
        return type;
    }

    @Override
    public long count() {
        return left + length - position;
    }

    @Override
    public void move(Direction way, long index, long run, Flat buffer, long at) {
        pass(buffer, at, run, run, 1);
    }

    @Override
    public void move(
            Direction way, long index, long indexStride, long run, long repeat, Flat buffer, long at, long atStride) {
        pass(buffer, at, atStride, run, repeat);
    }

    @Override
    public void move(Direction way, int[] index, Flat buffer, int[] at, int from, int to) {
        points(at, buffer, at, from, to);
    }

    @Override
    public void run(int at, int run, int repeat, int atStride, Elements values, long index, long indexStride) {
        pass(values, index, indexStride, run, repeat);
    }

    @Override
    public void points(int[] at, Elements values, int[] index, int from, int to) {
        for (int next = from; next < to; ) {
            int count = (int) Math.min(Math.min(BATCH, to - next), available());
            Flat part = new Flat(
                    type, frame.memory().slice(position * type.size(), (long) count * type.size()), frame.heap());
            values.move(direction, Arrays.copyOfRange(index, next, next + count), part, IN_ORDER, 0, count);
            advance(count);
            next += count;
        }
    }

    private void pass(Elements values, long index, long stride, long run, long repeat) {
        for (long done = 0, part = 0; done < repeat; ) {
            long whole = part == 0 ? Math.min(repeat - done, available() / run) : 0;
            long count = whole > 0 ? whole * run : Math.min(run - part, available());
            if (whole > 0) {
                values.move(direction, index + done * stride, stride, run, whole, frame, position, run);
            } else {
                values.move(direction, index + done * stride + part, count, frame, position);
            }
            advance(count);
            done += (part + count) / run;
            part = (part + count) % run;
        }
    }

    private long available() {
        if (position == length) {
            length = Math.min(left, Math.max(1, (Conduit.BUFFER - 4) / type.size()));
            left -= length;
            position = 0;
            try {
                frame = direction == Direction.GATHER
                        ? outgoing((int) length * type.size())
                        : incoming((int) length * type.size());
            } catch (IOException e) {
                throw new Broken(e);
            }
        }
        return length - position;
    }

    /** The frame counts as written only when it is full, so that a failure can take its place. */
    private Flat outgoing(int bytes) throws IOException {
        ByteBuffer out = conduit.room(4 + bytes);
        return new Flat(type, Memory.of(out.slice(out.position() + 4, bytes)));
    }

    private Flat incoming(int bytes) throws IOException {
        conduit.requireOk();
        ByteBuffer in = conduit.need(bytes);
        Memory elements = Memory.of(in.slice(in.position(), bytes));
        in.position(in.position() + bytes);
        if (!variable) {
            return new Flat(type, elements);
        }
        Memory copy = Memory.ofArray(elements.bytes(0, bytes));
        List<byte[]> values = new ArrayList<>();
        for (int count = conduit.getCount(4); count > 0; count--) {
            values.add(conduit.getBytes());
        }
        return new Flat(type, copy, Heap.of(values));
    }

    private void advance(long count) {
        position += count;
        if (position < length || direction != Direction.GATHER) {
            return;
        }
        try {
            conduit.putOk();
            ByteBuffer out = conduit.room(0);
            out.position(out.position() + (int) frame.memory().size());
            if (variable) {
                List<byte[]> values = frame.heap().values();
                conduit.putInt(values.size());
                for (byte[] value : values) {
                    conduit.putBytes(value);
                }
            }
        } catch (IOException e) {
            throw new Broken(e);
        }
    }
}
