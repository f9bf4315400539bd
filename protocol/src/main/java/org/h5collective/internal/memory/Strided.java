package org.h5collective.internal.memory;

import java.util.Arrays;
import org.h5collective.model.Datatype;

/** A row-major view of other elements with any step on each axis: an array's interior, or Fortran order. */
public record Strided(Elements inner, long first, long[] lengths, long[] steps) implements Elements {
    /** The view, with axes of one element dropped and axes that continue each other joined. */
    public static Elements of(Elements inner, long first, long[] lengths, long[] steps) {
        long[] keptLengths = new long[lengths.length + 1];
        long[] keptSteps = new long[lengths.length + 1];
        keptLengths[0] = 1;
        keptSteps[0] = 1;
        int last = 0;
        for (int axis = 0; axis < lengths.length; axis++) {
            if (lengths[axis] == 1) {
                continue;
            }
            if (keptLengths[last] != 1 && keptSteps[last] != lengths[axis] * steps[axis]) {
                keptLengths[++last] = 1;
            }
            keptLengths[last] *= lengths[axis];
            keptSteps[last] = steps[axis];
        }
        return new Strided(inner, first, Arrays.copyOf(keptLengths, last + 1), Arrays.copyOf(keptSteps, last + 1));
    }

    @Override
    public Datatype type() {
        return inner.type();
    }

    @Override
    public long count() {
        return Arrays.stream(lengths).reduce(1, (a, b) -> a * b);
    }

    @Override
    public void move(Direction direction, long index, long length, Flat buffer, long at) {
        int last = lengths.length - 1;
        long row = lengths[last];
        for (long done = 0; done < length; ) {
            long position = first;
            long rest = index + done;
            for (int axis = last; axis >= 0; axis--) {
                position += rest % lengths[axis] * steps[axis];
                rest /= lengths[axis];
            }
            long run = Math.min(length - done, row - (index + done) % row);
            if (steps[last] != 1) {
                inner.move(direction, position, steps[last], 1, run, buffer, at + done, 1);
            } else if (run == row && last > 0) {
                long rows =
                        Math.min((length - done) / row, lengths[last - 1] - (index + done) / row % lengths[last - 1]);
                inner.move(direction, position, steps[last - 1], row, rows, buffer, at + done, row);
                run *= rows;
            } else {
                inner.move(direction, position, run, buffer, at + done);
            }
            done += run;
        }
    }

    @Override
    public Elements as(Datatype type, Direction direction) {
        return new Strided(inner.as(type, direction), first, lengths, steps);
    }
}
