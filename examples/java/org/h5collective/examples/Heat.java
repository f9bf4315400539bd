package org.h5collective.examples;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.IntStream;
import org.h5collective.Job;
import org.h5collective.data.Data;
import org.h5collective.data.DatasetSpec;
import org.h5collective.model.Access;
import org.h5collective.model.Datatype;
import org.h5collective.model.Filter;
import org.h5collective.model.Selection;
import org.h5collective.rank.Collective;
import org.h5collective.rank.Rank;
import org.h5collective.rank.SharedFile;

/**
 * Heat on a square, cut into bands of rows with ghost cells, and tracer particles that drift to the warmth and leave
 * some ranks with none. Run it again with a later step, on any number of ranks, and it goes on from its last checkpoint:
 *
 * <pre>Heat FILE RANKS LAST_STEP</pre>
 *
 * <p>h5collective does I/O and no messaging, so here the ranks pass their ghost rows through an array.
 */
public final class Heat {
    private static final int SIZE = 48;
    private static final int WIDTH = SIZE + 2;
    private static final int STEPS_PER_CHECKPOINT = 10;

    /** A tracer. It moves along its row, so it stays with its rank. */
    public record Particle(int id, int row, int column) {}

    private final int rank;
    private final int first;
    private final int rows;
    private final double[][] shared;
    private final CyclicBarrier barrier;
    private double[] field;
    private Particle[] particles;

    private Heat(Rank rank, double[][] shared, CyclicBarrier barrier) {
        this.rank = rank.number();
        this.first = SIZE * rank.number() / rank.count();
        this.rows = SIZE * (rank.number() + 1) / rank.count() - first;
        this.shared = shared;
        this.barrier = barrier;
        this.field = new double[(rows + 2) * WIDTH];
        this.particles = own(IntStream.range(0, 12).mapToObj(id -> new Particle(id, 3 + id, 4 * id)).toArray(Particle[]::new));
    }

    public static void main(String[] arguments) {
        Path path = Path.of(arguments[0]);
        int ranks = Integer.parseInt(arguments[1]);
        Access access = Files.exists(path) ? Access.UPDATE : Access.CREATE;
        double[][] shared = new double[SIZE + 2][WIDTH];
        Arrays.fill(shared[0], WIDTH / 4, WIDTH / 2, 100);
        CyclicBarrier barrier = new CyclicBarrier(ranks);
        Job.runLocal(ranks, rank -> rank.open(path, access, file -> new Heat(rank, shared, barrier).run(file, access, Integer.parseInt(arguments[2]))));
    }

    private void run(SharedFile file, Access access, int lastStep) throws Exception {
        for (long step = access == Access.UPDATE ? restore(file) : declare(file); step < lastStep; ) {
            advance();
            if (++step % STEPS_PER_CHECKPOINT == 0) { checkpoint(file, step); }
        }
    }

    private long declare(SharedFile file) {
        file.collective().declare("/time", DatasetSpec.of(Datatype.INT64, 0).appendable().withChunks(512).withDimensions("time"))
                .declare("/temperature", DatasetSpec.of(Datatype.FLOAT64, 0, SIZE, SIZE).appendable().withFilters(Filter.SHUFFLE, Filter.gzip(4)).withDimensions("time", "y", "x"))
                .attribute("/temperature", "units", "K").run();
        return 0;
    }

    private void checkpoint(SharedFile file, long step) {
        long frame = step / STEPS_PER_CHECKPOINT - 1;
        Collective output = file.collective().resize("/temperature", frame + 1, SIZE, SIZE).write("/temperature", band(frame), interior()).join("/particles/" + step, Data.of(particles));
        if (rank == 0) { output.append("/time", new long[] {step}); }
        output.run();
        file.commit();
    }

    private long restore(SharedFile file) {
        long frames = file.describe("/time").dataset().shape().get(0);
        long step = frames * STEPS_PER_CHECKPOINT;
        if (frames > 0) {
            Particle[] all = new Particle[(int) file.describe("/particles/" + step).dataset().shape().get(0)];
            file.collective().read("/temperature", band(frames - 1), interior()).read("/particles/" + step, Selection.all(), Data.of(all)).run();
            particles = own(all);
        }
        return step;
    }

    private Selection band(long frame) { return Selection.box(new long[] {first, 0}, new long[] {rows, SIZE}).inFrame(frame); }

    /** The field without its ghost cells. Nothing is copied. */
    private Data interior() { return Data.of(field).shaped(rows + 2L, WIDTH).within(Selection.box(new long[] {1, 1}, new long[] {rows, SIZE})); }

    private Particle[] own(Particle[] all) { return Arrays.stream(all).filter(particle -> particle.row >= first && particle.row < first + rows).toArray(Particle[]::new); }

    private void advance() throws Exception {
        for (int row : rows == 0 ? new int[0] : new int[] {1, rows}) { System.arraycopy(field, row * WIDTH, shared[first + row], 0, WIDTH); }
        barrier.await();
        for (int row : new int[] {0, rows + 1}) { System.arraycopy(shared[first + row], 0, field, row * WIDTH, WIDTH); }
        barrier.await();
        double[] next = new double[field.length];
        for (int row = 1; row <= rows; row++) {
            for (int at = row * WIDTH + 1; at <= row * WIDTH + SIZE; at++) { next[at] = 0.2 * (field[at] + field[at - 1] + field[at + 1] + field[at - WIDTH] + field[at + WIDTH]); }
        }
        field = next;
        Arrays.setAll(particles, i -> drift(particles[i]));
    }

    private Particle drift(Particle particle) {
        int at = (particle.row - first + 1) * WIDTH + particle.column + 1;
        return new Particle(particle.id, particle.row, Math.max(0, Math.min(SIZE - 1, particle.column + (int) Math.signum(field[at + 1] - field[at - 1]))));
    }
}
