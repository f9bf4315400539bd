package org.h5collective.internal.format.filter;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.h5collective.data.Schema;
import org.h5collective.model.Filter;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;

/** Runs chunks through a dataset's filters. It keeps native state between chunks, so each thread needs its own. */
public final class Pipeline implements AutoCloseable {
    private static final Set<Integer> WRITTEN =
            Set.of(Filter.GZIP_ID, Filter.SHUFFLE_ID, Filter.FLETCHER32_ID, Filter.LZ4_ID, Filter.ZSTD_ID);

    private final Map<Integer, Zlib> zlibs = new HashMap<>();
    private @Nullable ZstdContexts zstd;

    public static boolean reads(Filter filter) {
        return WRITTEN.contains(filter.id()) || filter.id() == Filter.LZF_ID;
    }

    /** Refuses, by name, a filter that cannot be used in the given direction. */
    public static void requireSupported(List<Filter> filters, boolean writing) {
        for (Filter filter : filters) {
            if (writing ? !WRITTEN.contains(filter.id()) : !reads(filter)) {
                throw new H5Exception("h5collective cannot " + (writing ? "write" : "read") + " the filter " + filter);
            }
        }
    }

    /** The most bytes that a chunk has at any stage. */
    public static long bound(List<Filter> filters, long bytes) {
        return bytes + filters.size() * (bytes / 64 + 1024);
    }

    /** Appends the filtered chunk to {@code out}. The two spare buffers hold a {@link #bound} each. */
    public void encode(Schema schema, ByteBuffer raw, ByteBuffer out, ByteBuffer spare, ByteBuffer otherSpare) {
        ByteBuffer in = raw;
        int last = schema.filters().size() - 1;
        for (int stage = 0; stage < last; stage++) {
            ByteBuffer next = (stage % 2 == 0 ? spare : otherSpare).clear();
            codec(schema, stage).encode(in, next);
            in = next.flip();
        }
        codec(schema, last).encode(in, out);
    }

    /** Fills {@code raw} from a stored chunk, which lies in {@code stored} and may be overwritten. */
    public void decode(Schema schema, int mask, ByteBuffer stored, ByteBuffer raw, ByteBuffer spare) {
        int expected = raw.remaining();
        int last = Integer.numberOfTrailingZeros(~mask);
        ByteBuffer in = stored;
        ByteBuffer free = spare;
        try {
            for (int stage = schema.filters().size() - 1; stage > last; stage--) {
                if ((mask >>> stage & 1) == 0) {
                    ByteBuffer out = free.clear();
                    codec(schema, stage).decode(in, out);
                    free = in;
                    in = out.flip();
                }
            }
            if (last < schema.filters().size()) {
                codec(schema, last).decode(in, raw);
            } else {
                raw.put(in);
            }
        } catch (RuntimeException e) {
            throw new H5Exception(
                    "the chunk is damaged: "
                            + (e instanceof H5Exception ? e.getMessage() : "its filters cannot decode it"),
                    e);
        }
        if (raw.hasRemaining()) {
            throw new H5Exception(
                    "the chunk is damaged: it has " + (expected - raw.remaining()) + " bytes, not " + expected);
        }
    }

    private Codec codec(Schema schema, int stage) {
        Filter filter = schema.filters().get(stage);
        int size = schema.type().size();
        return switch (filter.id()) {
            case Filter.SHUFFLE_ID -> new Shuffle(parameter(filter, size));
            case Filter.GZIP_ID ->
                new Deflate(
                        zlibs.computeIfAbsent(parameter(filter, 4), Zlib::open),
                        stage > 0 && schema.filters().get(stage - 1).equals(Filter.SHUFFLE) ? size : 1);
            case Filter.FLETCHER32_ID -> new Fletcher32();
            case Filter.LZ4_ID -> new Lz4();
            case Filter.LZF_ID -> new Lzf();
            case Filter.ZSTD_ID -> zstd().atLevel(parameter(filter, 3));
            default -> throw new H5Exception("h5collective has no filter " + filter);
        };
    }

    private ZstdContexts zstd() {
        if (zstd == null) {
            zstd = new ZstdContexts();
        }
        return zstd;
    }

    private static int parameter(Filter filter, int otherwise) {
        return filter.parameters().isEmpty() ? otherwise : filter.parameters().get(0);
    }

    @Override
    public void close() {
        zlibs.values().forEach(Zlib::close);
        zlibs.clear();
        if (zstd != null) {
            zstd.close();
            zstd = null;
        }
    }
}
