package org.h5collective.internal.protocol;

import com.typesafe.config.Config;
import java.time.Duration;
import org.h5collective.model.H5Exception;

/** The engine's settings; {@code reference.conf} explains each. */
public record Settings(
        int aggregators,
        long memory,
        int window,
        int stripe,
        boolean directIo,
        Duration slowRankWarning,
        Duration deadline) {
    private static final int MAX_AGGREGATORS = 1024;
    private static final int MAX_WINDOW = 256 << 20;

    /** Reads the {@code h5collective} section. */
    public static Settings of(Config config) {
        int aggregators = config.getString("aggregators").equals("auto")
                ? Math.min(32, 2 * Runtime.getRuntime().availableProcessors())
                : (int) within("aggregators", config.getLong("aggregators"), 0, MAX_AGGREGATORS);
        // Direct buffers are limited to the size of the heap, and the chunk cache lives in the heap.
        long memory = Math.min(
                within("memory", config.getBytes("memory"), 1, Long.MAX_VALUE),
                Runtime.getRuntime().maxMemory() / 2);
        return new Settings(
                aggregators,
                memory,
                (int) within("window", config.getBytes("window"), 1, MAX_WINDOW),
                (int) within("stripe", config.getBytes("stripe"), 1, MAX_WINDOW),
                config.getBoolean("direct-io"),
                config.getDuration("slow-rank-warning"),
                config.getDuration("deadline"));
    }

    /** The part of the memory that holds partly written chunks. */
    public long cacheBytes() {
        return memory / 2;
    }

    public long bufferBytes() {
        return memory - cacheBytes();
    }

    public static long within(String setting, long value, long lowest, long highest) {
        if (value < lowest || value > highest) {
            throw new H5Exception(
                    "h5collective." + setting + " must be from " + lowest + " to " + highest + ", not " + value);
        }
        return value;
    }
}
