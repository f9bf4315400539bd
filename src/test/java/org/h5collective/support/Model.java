package org.h5collective.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.jhdf.HdfFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;

/** What a file should hold, in plain arrays. */
public record Model(Map<String, Model.Array> arrays, Set<String> deleted, String note) {
    /** The values are small whole numbers, which all types hold. */
    public record Array(
            Datatype type, long[] shape, double[] values, double fill, boolean contiguous, boolean growing) {
        public Array resized(long[] other) {
            double[] kept = new double[(int) Dims.of(other).elements()];
            Arrays.setAll(kept, position -> {
                long[] at = coordinates(position, other);
                return IntStream.range(0, at.length).allMatch(axis -> at[axis] < shape[axis])
                        ? values[position(at, shape)]
                        : fill;
            });
            return new Array(type, other, kept, fill, contiguous, growing);
        }
    }

    static long[] coordinates(long position, long[] shape) {
        long[] at = new long[shape.length];
        for (int axis = shape.length - 1; axis >= 0; position /= shape[axis--]) {
            at[axis] = position % shape[axis];
        }
        return at;
    }

    static int position(long[] at, long[] shape) {
        long position = 0;
        for (int axis = 0; axis < shape.length; axis++) {
            position = position * shape[axis] + at[axis];
        }
        return (int) position;
    }

    /**
     * Checks a file through libhdf5 and jHDF.
     *
     * @param later states that contiguous elements may also have, because they were being written in place
     */
    public void check(Path path, List<Model> later) {
        try (Libhdf5 file = Libhdf5.read(path);
                HdfFile other = new HdfFile(path)) {
            assertThat(file.text("/", "note")).isEqualTo(note);
            deleted.forEach(name -> assertThat(file.exists(name)).as(name).isFalse());
            arrays.forEach((name, array) -> {
                double[] found = file.values(name);
                assertThat(file.shape(name)).as(name).isEqualTo(array.shape);
                assertThat(file.elementSize(name)).isEqualTo(array.type.size());
                io.jhdf.api.Dataset dataset = other.getDatasetByPath(name);
                Object flat = dataset.isEmpty() || found.length == 0 ? null : dataset.getDataFlat();
                for (int i = 0; i < found.length; i++) {
                    int at = i;
                    if (found[i] != array.values[i]
                            && !(array.contiguous
                                    && later.stream()
                                            .map(state -> state.arrays.get(name))
                                            .anyMatch(next -> next != null && next.values[at] == found[at]))) {
                        throw new AssertionError(name + "[" + i + "] is " + found[i] + ", not " + array.values[i]);
                    }
                    // jHDF reads what was never stored as zero, whatever the fill value.
                    double second = flat == null ? 0 : ((Number) java.lang.reflect.Array.get(flat, i)).doubleValue();
                    if (second != found[i] && (second != 0 || found[i] != array.fill)) {
                        throw new AssertionError(
                                "jHDF reads " + name + "[" + i + "] as " + second + ", not " + found[i]);
                    }
                }
            });
        }
    }

    /** Has libhdf5 resize all that can grow, write to it, and add links. Returns the new state. */
    public Model rework(Path path, SplittableRandom random, boolean shrinking) {
        Map<String, Array> next = new TreeMap<>(arrays);
        try (Libhdf5 file = Libhdf5.update(path)) {
            arrays.forEach((name, array) -> {
                Array changed = new Array(
                        array.type, array.shape, file.values(name), array.fill, array.contiguous, array.growing);
                for (int round = 0; array.growing && round < 2; round++) {
                    changed = changed.resized(Arrays.stream(changed.shape)
                            .map(length -> random.nextLong(shrinking ? 0 : length, length * 3 / 2 + 3))
                            .toArray());
                    file.resize(name, changed.shape);
                    assertThat(file.values(name)).as(name).isEqualTo(changed.values);
                    for (int i = 0; i < changed.values.length; i += 3) {
                        changed.values[i] = random.nextInt(100);
                    }
                    file.write(name, changed.values);
                }
                next.put(name, changed);
            });
            for (int i = 0; i < 12; i++) {
                file.create("/g" + i % 3 + "/c" + random.nextLong(Long.MAX_VALUE), new long[] {1}, null, null);
            }
        }
        return new Model(next, deleted, note);
    }
}
