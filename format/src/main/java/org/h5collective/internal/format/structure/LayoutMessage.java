package org.h5collective.internal.format.structure;

import java.util.Arrays;
import java.util.stream.LongStream;
import org.h5collective.data.Schema;
import org.h5collective.model.Dims;
import org.jspecify.annotations.Nullable;

/**
 * Where a dataset's values are. Versions 1 to 5 are read; version 3 is written.
 *
 * <pre>
 * 3 | 1 | address (8) | size (8)
 * 3 | 2 | axes + 1 | B-tree address (8) | chunk lengths (4 each) | element size (4)
 * </pre>
 *
 * @param address of the values, or of the chunk index
 * @param rawEdges whether chunks that reach past the shape skip the filters
 * @param single the stored size of the only chunk, if it is filtered, with its filter mask
 */
public record LayoutMessage(
        Kind kind, long address, @Nullable Dims chunks, boolean rawEdges, long single, int singleMask) {
    /** The layout or, for chunks, the index. */
    public enum Kind {
        COMPACT,
        CONTIGUOUS,
        BTREE_V1,
        SINGLE_CHUNK,
        IMPLICIT,
        FIXED_ARRAY,
        EXTENSIBLE_ARRAY,
        BTREE_V2
    }

    public static Out encode(Schema schema, long address) {
        Dims chunks = schema.chunks();
        if (chunks == null) {
            return new Out().u8(3).u8(1).u64(address).u64(schema.bytes());
        }
        Out out = new Out().u8(3).u8(2).u8(chunks.axes() + 1).u64(address);
        Arrays.stream(chunks.values()).forEach(out::u32);
        return out.u32(schema.type().size());
    }

    public static LayoutMessage decode(In in) {
        int version = in.u8();
        if (version > 5) {
            throw In.unsupported("layout version " + version);
        }
        int oldAxes = version < 3 ? in.u8() : 0;
        int kind = in.u8();
        in.skip(version < 3 ? 5 : 0);
        return switch (kind) {
            case 0 ->
                plain(Kind.COMPACT, in.skip(version < 3 ? 4L * oldAxes + 4 : 2).address(), null);
            case 1 -> plain(Kind.CONTIGUOUS, in.u64(), null);
            case 2 -> {
                if (version > 3) {
                    yield indexed(in);
                }
                int axes = version < 3 ? oldAxes : in.u8();
                yield plain(Kind.BTREE_V1, in.u64(), chunks(in, axes, 4));
            }
            default -> throw In.unsupported(kind == 3 ? "a virtual dataset" : "layout class " + kind);
        };
    }

    private static LayoutMessage indexed(In in) {
        int flags = in.u8();
        Dims chunks = chunks(in, in.u8(), in.u8());
        int index = in.u8();
        if (index < 1 || index > 5) {
            throw In.unsupported("chunk index " + index);
        }
        boolean filtered = index == 1 && (flags & 2) != 0;
        long single = filtered ? in.u64() : 0;
        int mask = filtered ? (int) in.u32() : 0;
        in.skip(new int[] {0, 0, 1, 5, 6}[index - 1]);
        return new LayoutMessage(Kind.values()[index + 2], in.u64(), chunks, (flags & 1) != 0, single, mask);
    }

    /** The chunk's lengths, without the element size that ends them. */
    private static Dims chunks(In in, int count, int width) {
        long[] lengths =
                LongStream.range(0, count).map(axis -> in.number(width)).toArray();
        return Dims.of(Arrays.copyOf(lengths, Math.max(0, count - 1)));
    }

    private static LayoutMessage plain(Kind kind, long address, @Nullable Dims chunks) {
        return new LayoutMessage(kind, address, chunks, false, 0, 0);
    }
}
