package org.h5collective.internal.channel;

import java.io.IOException;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.h5collective.internal.memory.Elements;
import org.h5collective.internal.memory.Memory;
import org.h5collective.internal.tiling.RunSink;

/**
 * The runs of pieces, as one side of a connection sends them and the other replays them. Both remember long ones, so
 * a decomposition that serves many variables is sent once.
 *
 * <pre>run: start | length | repeat | stride        points: count | 0 | positions</pre>
 */
final class Descriptors implements RunSink {
    private static final int WORTH_REMEMBERING = 64;
    private static final int REMEMBERED_INTS = 1 << 20;
    private static final int NEW = -1;

    private final Map<IntBuffer, Integer> numbers = new HashMap<>();
    private final List<int[]> known = new ArrayList<>();
    private int remembered;
    private int[] recorded = new int[WORTH_REMEMBERING];
    private int size;

    @Override
    public void run(int at, int length, int repeat, int atStride, Elements values, long index, long indexStride) {
        grow(4);
        recorded[size++] = at;
        recorded[size++] = length;
        recorded[size++] = repeat;
        recorded[size++] = atStride;
    }

    @Override
    public void points(int[] at, Elements values, int[] index, int from, int to) {
        grow(2 + to - from);
        recorded[size++] = to - from;
        recorded[size++] = 0;
        System.arraycopy(at, from, recorded, size, to - from);
        size += to - from;
    }

    /**
     * Sends the runs recorded since the last call.
     *
     * @return how many elements they have
     */
    long send(Conduit conduit) throws IOException {
        int[] runs = Arrays.copyOf(recorded, size);
        size = 0;
        Integer number = runs.length < WORTH_REMEMBERING || runs.length > REMEMBERED_INTS
                ? null
                : numbers.get(IntBuffer.wrap(runs));
        conduit.putInt(number != null ? number : NEW);
        if (number == null) {
            byte[] bytes = new byte[Math.multiplyExact(4, runs.length)];
            Memory.ofArray(runs).copy(0, Memory.ofArray(bytes), 0, bytes.length);
            conduit.putBytes(bytes);
            if (remember(runs)) {
                numbers.put(IntBuffer.wrap(runs), known.size() - 1);
            }
        }
        return elements(runs);
    }

    int[] receive(Conduit conduit) throws IOException {
        int number = conduit.getInt();
        if (number != NEW) {
            return known.get(number);
        }
        byte[] bytes = conduit.getBytes();
        int[] runs = new int[bytes.length / 4];
        Memory.ofArray(bytes).copy(0, Memory.ofArray(runs), 0, 4L * runs.length);
        remember(runs);
        return runs;
    }

    /** Shows the sink the runs, with values that come in just this order. */
    static void replay(int[] runs, Elements values, RunSink sink) {
        for (int at = 0; at < runs.length; at = next(runs, at)) {
            if (runs[at + 1] == 0) {
                sink.points(runs, values, runs, at + 2, next(runs, at));
            } else {
                sink.run(runs[at], runs[at + 1], runs[at + 2], runs[at + 3], values, 0, 0);
            }
        }
    }

    static long elements(int[] runs) {
        long elements = 0;
        for (int at = 0; at < runs.length; at = next(runs, at)) {
            elements += runs[at + 1] == 0 ? runs[at] : (long) runs[at + 1] * runs[at + 2];
        }
        return elements;
    }

    private static int next(int[] runs, int at) {
        return runs[at + 1] == 0 ? at + 2 + Objects.checkIndex(runs[at], runs.length) : at + 4;
    }

    private boolean remember(int[] runs) {
        if (runs.length < WORTH_REMEMBERING || runs.length > REMEMBERED_INTS) {
            return false;
        }
        if (remembered + runs.length > REMEMBERED_INTS) {
            numbers.clear();
            known.clear();
            remembered = 0;
        }
        remembered += runs.length;
        return known.add(runs);
    }

    private void grow(int more) {
        if (size + more > recorded.length) {
            recorded = Arrays.copyOf(recorded, Math.max(size + more, 2 * size));
        }
    }
}
