package org.h5collective.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.h5collective.data.Data;
import org.h5collective.data.DatasetSpec;
import org.h5collective.data.Value;
import org.h5collective.model.Access;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.Filter;
import org.h5collective.model.Selection;
import org.h5collective.rank.Collective;
import org.h5collective.rank.Rank;

/** A seeded job of declarations, writes, appends, resizes, deletions, reads, commits and reopenings, with its model. */
public final class RandomJob {
    private static final List<Datatype> TYPES = List.of(
            Datatype.INT8,
            Datatype.UINT8,
            Datatype.INT16,
            Datatype.UINT16,
            Datatype.INT32,
            Datatype.INT64,
            Datatype.FLOAT32,
            Datatype.FLOAT64,
            Datatype.named(">i4"));
    private static final List<List<Filter>> FILTERS = List.of(
            List.of(),
            List.of(Filter.gzip(1)),
            List.of(Filter.SHUFFLE, Filter.gzip(4)),
            List.of(Filter.SHUFFLE, Filter.gzip(4), Filter.FLETCHER32));

    /** A rank's block. A read returns the check to make after the collective. */
    private record Action(int rank, Function<Collective, Runnable> add) {}

    private record Step(List<Action> actions, boolean commit, boolean reopen) {}

    private record Chosen(Selection selection, int[] positions) {}

    public final int ranks;
    /** The state after each step. */
    public final List<Model> states = new ArrayList<>();

    private final List<Step> steps = new ArrayList<>();
    private final SplittableRandom random;
    private final Map<String, Model.Array> arrays = new TreeMap<>();
    private final Set<String> deleted = new TreeSet<>();
    private final int elements;
    private List<Action> actions;

    public RandomJob(long seed, int stepCount, int elements) {
        this.random = new SplittableRandom(seed);
        this.ranks = random.nextInt(1, 6);
        this.elements = elements;
        for (int step = 0; step < stepCount; step++) {
            actions = new ArrayList<>();
            List<String> old = List.copyOf(arrays.keySet());
            for (int i = step == 0 ? 3 : random.nextInt(3) / 2; i > 0; i--) {
                declare("/g" + random.nextInt(3) + "/d" + step + "é" + i);
            }
            List.copyOf(arrays.keySet()).forEach(path -> use(path, old.contains(path)));
            String note = "step " + step;
            say(collective -> collective.attribute("/", "note", note));
            steps.add(new Step(actions, random.nextBoolean(), random.nextInt(5) == 0));
            states.add(new Model(new TreeMap<>(arrays), Set.copyOf(deleted), note));
        }
    }

    public Model result() {
        return states.get(states.size() - 1);
    }

    /** The step whose commit comes after that of a step. */
    public int nextCommit(int step) {
        return IntStream.range(step + 1, steps.size())
                .filter(i -> steps.get(i).commit || steps.get(i).reopen)
                .findFirst()
                .orElse(steps.size() - 1);
    }

    public void perform(Rank rank, Path path, IntConsumer committed) throws Exception {
        perform(rank, path, step -> {}, committed);
    }

    public void perform(Rank rank, Path path, IntConsumer before, IntConsumer committed) throws Exception {
        for (int first = 0, last; first < steps.size(); first = last + 1) {
            int from = first;
            int to = IntStream.range(first, steps.size())
                    .filter(i -> steps.get(i).reopen)
                    .findFirst()
                    .orElse(steps.size() - 1);
            rank.open(path, first == 0 ? Access.CREATE : Access.UPDATE, file -> {
                for (int step = from; step <= to; step++) {
                    before.accept(step);
                    Collective collective = file.collective();
                    List<Runnable> checks = steps.get(step).actions.stream()
                            .filter(action -> action.rank == rank.number())
                            .map(action -> action.add.apply(collective))
                            .toList();
                    if (!checks.isEmpty() || !(steps.get(step).commit || step == to)) {
                        collective.run();
                    }
                    checks.forEach(Runnable::run);
                    if (steps.get(step).commit && step < to) {
                        file.commit();
                        committed.accept(step);
                    }
                }
            });
            committed.accept(to);
            last = to;
        }
    }

    private void declare(String path) {
        int axes = random.nextInt(5);
        long[] shape = random.longs(axes, 0, (long) Math.pow(elements, 1.0 / Math.max(1, axes)) + 2)
                .toArray();
        Datatype type = TYPES.get(random.nextInt(TYPES.size()));
        int fill = random.nextBoolean() ? 0 : random.nextInt(100);
        boolean chunked = axes > 0 && random.nextInt(3) > 0;
        boolean growing = chunked && random.nextInt(3) > 0;
        DatasetSpec spec = DatasetSpec.of(type, shape).withFill(fill);
        if (chunked) {
            spec = spec.withChunks(Arrays.stream(shape)
                            .map(length -> 1 + random.nextLong(1 + length / random.nextInt(1, 40)))
                            .toArray())
                    .withFilters(FILTERS.get(random.nextInt(FILTERS.size())).toArray(Filter[]::new));
        }
        DatasetSpec declared =
                growing ? spec.withMaxShape(Dims.filled(axes, Dims.UNLIMITED).values()) : spec;
        say(collective -> collective.declare(path, declared));
        say(collective -> collective.declare(path, DatasetSpec.of(shape)));
        double[] values = new double[(int) Dims.of(shape).elements()];
        Arrays.fill(values, fill);
        arrays.put(path, new Model.Array(type, shape, values, fill, !chunked, growing));
    }

    private void use(String path, boolean old) {
        if (old && random.nextInt(12) == 0) {
            say(collective -> collective.delete(path));
            arrays.remove(path);
            deleted.add(path);
            return;
        }
        Model.Array array = arrays.get(path);
        long[] shape = array.growing() && random.nextInt(3) == 0
                ? Arrays.stream(array.shape())
                        .map(length -> random.nextLong(length * 3 / 2 + 3))
                        .toArray()
                : array.shape();
        if (array.growing()) {
            say(collective -> collective.resize(path, shape));
        }
        array = array.resized(shape);
        int choice = random.nextInt(5);
        if (choice == 0 && array.growing()) {
            array = append(path, array);
        } else if (choice < 4) {
            transfer(path, array, choice == 1);
        }
        arrays.put(path, array);
    }

    private Model.Array append(String path, Model.Array array) {
        for (int rank = 0; rank < ranks; rank++) {
            long[] rows = Dims.of(array.shape())
                    .with(0, Dims.of(array.shape()).tail().elements() == 0 ? 0 : random.nextInt(4))
                    .values();
            double[] values = random.ints(Dims.of(rows).elements(), 0, 100)
                    .asDoubleStream()
                    .toArray();
            actions.add(new Action(
                    rank,
                    unchecked(collective ->
                            collective.append(path, Data.of(values).shaped(rows)))));
            array = array.resized(
                    Dims.of(rows).with(0, array.shape()[0] + rows[0]).values());
            System.arraycopy(values, 0, array.values(), array.values().length - values.length, values.length);
        }
        return array;
    }

    /** All ranks draw from one array, so that overlaps agree. */
    private void transfer(String path, Model.Array array, boolean reading) {
        double[] truth = reading
                ? array.values()
                : random.ints(array.values().length, 0, 100).asDoubleStream().toArray();
        for (int block = random.nextInt(6); block > 0; block--) {
            Chosen chosen = choose(array.shape());
            double[] values = Arrays.stream(chosen.positions)
                    .mapToDouble(position -> truth[position])
                    .toArray();
            Arrays.stream(chosen.positions).forEach(position -> array.values()[position] = truth[position]);
            Data data = random.nextBoolean()
                    ? Data.of(values)
                    : Data.streamed(Value.of(Data.of(values)).to(array.type()).flat(), Dims.of(values.length));
            actions.add(new Action(
                    random.nextInt(ranks),
                    !reading
                            ? unchecked(collective -> collective.write(path, chosen.selection, data))
                            : collective -> {
                                double[] found = new double[values.length];
                                collective.read(path, chosen.selection, found);
                                return () -> assertThat(found)
                                        .as("a read of " + path)
                                        .isEqualTo(values);
                            }));
        }
    }

    private Chosen choose(long[] shape) {
        int size = (int) Dims.of(shape).elements();
        int kind = size == 0 ? random.nextInt(2) : random.nextInt(shape.length == 0 ? 2 : 7);
        if (kind < 2) {
            return new Chosen(
                    kind == 0 ? Selection.none() : Selection.all(),
                    IntStream.range(0, kind * size).toArray());
        }
        if (kind == 2) {
            int[] positions = random.ints(random.nextInt(50), 0, size).toArray();
            return new Chosen(
                    Selection.points(
                            shape.length,
                            Arrays.stream(positions)
                                    .mapToObj(at -> Model.coordinates(at, shape))
                                    .flatMapToLong(Arrays::stream)
                                    .toArray()),
                    positions);
        }
        if (kind == 3) {
            long[] offsets = random.longs(random.nextInt(6), 0, size).toArray();
            long[] lengths = Arrays.stream(offsets)
                    .map(offset -> random.nextLong(size - offset + 1) >> random.nextInt(6))
                    .toArray();
            return new Chosen(
                    Selection.runs(offsets, lengths),
                    IntStream.range(0, offsets.length)
                            .flatMap(run -> IntStream.range((int) offsets[run], (int) (offsets[run] + lengths[run])))
                            .toArray());
        }
        if (kind == 4) {
            long frame = random.nextLong(shape[0]);
            Chosen inner = choose(Dims.of(shape).tail().values());
            return inner.selection instanceof Selection.Frame
                    ? choose(shape)
                    : new Chosen(
                            inner.selection.inFrame(frame),
                            Arrays.stream(inner.positions)
                                    .map(at -> (int) (at + frame * (size / shape[0])))
                                    .toArray());
        }
        long[][] slab = new long[4][shape.length];
        int[] positions = {0};
        for (int axis = 0; axis < shape.length; axis++) {
            long start = random.nextLong(shape[axis]);
            long block = kind == 5 ? 1 : random.nextLong(1, Math.min(4, shape[axis] - start) + 1);
            long stride = kind == 5 ? 1 : block + random.nextInt(4);
            long count = random.nextLong(1, (shape[axis] - start - block) / stride + 2);
            long length = shape[axis];
            slab[0][axis] = start;
            slab[1][axis] = count;
            slab[2][axis] = stride;
            slab[3][axis] = block;
            positions = Arrays.stream(positions)
                    .flatMap(outer -> LongStream.range(0, count * block)
                            .mapToInt(n -> (int) (outer * length + start + n / block * stride + n % block)))
                    .toArray();
        }
        return new Chosen(Selection.hyperslab(slab[0], slab[1], slab[2], slab[3]), positions);
    }

    private void say(Consumer<Collective> change) {
        actions.add(new Action(random.nextInt(ranks), unchecked(change)));
    }

    private static Function<Collective, Runnable> unchecked(Consumer<Collective> action) {
        return collective -> {
            action.accept(collective);
            return () -> {};
        };
    }
}
