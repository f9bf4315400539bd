package org.h5collective.model;

import java.util.List;
import java.util.Map;

/** One stage of a chunk's filter pipeline: HDF5's filter number and its parameters. */
public record Filter(int id, List<Integer> parameters) {
    public static final int GZIP_ID = 1;
    public static final int SHUFFLE_ID = 2;
    public static final int FLETCHER32_ID = 3;
    public static final int LZF_ID = 32000;
    public static final int LZ4_ID = 32004;
    public static final int ZSTD_ID = 32015;

    /** Groups the first bytes of all elements, then the second, and so on. */
    public static final Filter SHUFFLE = new Filter(SHUFFLE_ID, List.of());

    public static final Filter FLETCHER32 = new Filter(FLETCHER32_ID, List.of());
    public static final Filter LZ4 = new Filter(LZ4_ID, List.of());

    private static final Map<Integer, String> NAMES = Map.ofEntries(
            Map.entry(GZIP_ID, "gzip"),
            Map.entry(SHUFFLE_ID, "shuffle"),
            Map.entry(FLETCHER32_ID, "fletcher32"),
            Map.entry(4, "szip"),
            Map.entry(5, "nbit"),
            Map.entry(6, "scaleoffset"),
            Map.entry(LZF_ID, "lzf"),
            Map.entry(32001, "blosc"),
            Map.entry(LZ4_ID, "lz4"),
            Map.entry(32008, "bitshuffle"),
            Map.entry(ZSTD_ID, "zstd"));

    public Filter {
        parameters = List.copyOf(parameters);
    }

    public static Filter gzip(int level) {
        return leveled(GZIP_ID, level, 0, 9);
    }

    public static Filter zstd(int level) {
        return leveled(ZSTD_ID, level, 1, 22);
    }

    /** Parses {@code shuffle}, {@code gzip:N}, {@code zstd:N}, {@code lz4} or {@code fletcher32}. */
    public static Filter named(String text) {
        if (text.matches("(gzip|zstd):-?\\d{1,9}")) {
            int level = Integer.parseInt(text.substring(5));
            return text.startsWith("gzip") ? gzip(level) : zstd(level);
        }
        return switch (text) {
            case "shuffle" -> SHUFFLE;
            case "gzip" -> gzip(4);
            case "zstd" -> zstd(3);
            case "lz4" -> LZ4;
            case "fletcher32" -> FLETCHER32;
            default ->
                throw new H5Exception(
                        "unknown filter \"" + text + "\"; use shuffle, gzip:N, zstd:N, lz4 or fletcher32");
        };
    }

    private static Filter leveled(int id, int level, int lowest, int highest) {
        if (level < lowest || level > highest) {
            throw new H5Exception(NAMES.get(id) + " has levels " + lowest + " to " + highest + ", not " + level);
        }
        return new Filter(id, List.of(level));
    }

    @Override
    public String toString() {
        String name = NAMES.getOrDefault(id, "number " + id);
        return (id == GZIP_ID || id == ZSTD_ID) && !parameters.isEmpty() ? name + ":" + parameters.get(0) : name;
    }
}
