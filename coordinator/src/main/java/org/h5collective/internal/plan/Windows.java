package org.h5collective.internal.plan;

import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import org.h5collective.data.Schema;
import org.h5collective.internal.format.catalog.Allocator;
import org.h5collective.internal.format.catalog.Dataset;
import org.h5collective.internal.format.io.Storage;
import org.h5collective.internal.memory.BufferPool;
import org.h5collective.internal.protocol.Claim;
import org.h5collective.internal.protocol.Domain;
import org.h5collective.internal.protocol.Settings;
import org.h5collective.internal.tiling.Tiling;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;

/** Contiguous datasets: their windows, their space, and which of that holds values yet. */
final class Windows {
    private static final int STRIPES_TO_ALIGN = 16;

    /** A number that is aligned lies within one sector, so a crash leaves it old or new, and never half of each. */
    private static final int WIDEST_NUMBER = 16;
    /** The strings behind a window take several times its size. */
    private static final int VARIABLE_SHARE = 16;

    /** A dataset that got its space since the last commit. */
    private record Fresh(BitSet written, boolean blank) {}

    private final Settings settings;
    private final Allocator space;
    private final Map<Dataset, Fresh> fresh = new LinkedHashMap<>();

    Windows(Settings settings, Allocator space) {
        this.settings = settings;
        this.space = space;
    }

    /** Windows end on stripes or, failing that, on pages, where the size of an element allows it. */
    static Tiling tiling(Schema schema, Settings settings) {
        int size = schema.type().size();
        long elements = Math.max(1, settings.window() / size / (schema.type().variable() ? VARIABLE_SHARE : 1));
        for (long boundary : new long[] {settings.stripe(), BufferPool.PAGE}) {
            long unit = boundary / Claim.gcd(boundary, size);
            if (unit <= elements
                    || (unit * size == boundary
                            && boundary == settings.stripe()
                            && !schema.type().variable())) {
                elements = Math.max(unit, elements / unit * unit);
                break;
            }
        }
        if (schema.shape().elements() / elements >= Integer.MAX_VALUE) {
            throw new H5Exception("a contiguous dataset of " + schema.bytes()
                    + " bytes has too many windows; declare it with chunks");
        }
        return Tiling.windows(schema.shape(), (int) elements);
    }

    /** Where a dataset of this size may start. */
    private long alignment(long bytes) {
        return bytes >= (long) STRIPES_TO_ALIGN * settings.stripe()
                ? settings.stripe()
                : bytes >= Storage.BULK ? BufferPool.PAGE : 1;
    }

    /** Gives a dataset space for a write, and returns what must be done to the file first, if anything. */
    @Nullable
    Chore prepare(Dataset dataset) {
        long old = dataset.data();
        long bytes = dataset.schema().bytes();
        // Pointers into the heap cannot be overwritten in place: a crash would leave them leading nowhere.
        if (old >= 0 && (fresh.containsKey(dataset) || !dataset.schema().type().variable())) {
            return null;
        }
        long untouched = space.end();
        long address = space.allocate(
                bytes,
                Math.max(
                        alignment(bytes),
                        Math.min(
                                WIDEST_NUMBER,
                                Integer.lowestOneBit(dataset.schema().type().size()))));
        dataset.moveData(address);
        BitSet written = new BitSet();
        fresh.put(
                dataset,
                new Fresh(
                        written, address >= untouched && dataset.schema().fill().blank()));
        if (old < 0) {
            return null;
        }
        written.set(0, count(dataset));
        space.free(old, bytes);
        return storage -> {
            ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(bytes, Storage.BULK));
            for (long done = 0; done < bytes; done += buffer.limit()) {
                storage.read(buffer.clear().limit((int) Math.min(buffer.capacity(), bytes - done)), old + done);
                storage.write(buffer.flip(), address + done);
            }
        };
    }

    Domain.Base base(Dataset dataset, long window, boolean writing) {
        Fresh state = fresh.get(dataset);
        if (state == null || state.written.get((int) window)) {
            return dataset.data() < 0 ? Domain.Base.FILL : Domain.Base.FILE;
        }
        state.written.set((int) window, writing);
        return writing && state.blank ? Domain.Base.BLANK : Domain.Base.FILL;
    }

    /** Visits the windows that must get the fill value before a commit shows them. */
    void finish(ObjIntConsumer<Dataset> unwritten) {
        fresh.forEach((dataset, state) -> {
            int count = state.blank || !dataset.linked() ? 0 : count(dataset);
            for (int window = state.written.nextClearBit(0);
                    window < count;
                    window = state.written.nextClearBit(window + 1)) {
                unwritten.accept(dataset, window);
            }
        });
        fresh.clear();
    }

    private int count(Dataset dataset) {
        return (int) tiling(dataset.schema(), settings).tiles();
    }
}
