package org.h5collective.internal.format.structure;

import java.io.IOException;
import java.util.Arrays;
import org.h5collective.internal.format.io.Storage;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;

/**
 * The start of a file. Versions 0 to 3 are read; version 2 is written, and fits one sector.
 *
 * <pre>signature (8) | version | 8 | 8 | flags | base (8) | extension (8) | end of file (8) | root header (8) | checksum</pre>
 *
 * @param base where the superblock lies, after any user block; all addresses count from there
 * @param oddity what keeps the file from being updated, if anything
 */
public record Superblock(
        long base, int size, long end, long root, @Nullable String oddity) {
    public static final int SIZE = 48;

    private static final byte[] SIGNATURE = {(byte) 0x89, 'H', 'D', 'F', '\r', '\n', 0x1a, '\n'};
    private static final int OPEN_FOR_WRITING = 0b101;

    public static byte[] encode(long end, long root) {
        return new Out()
                .bytes(SIGNATURE)
                .u8(2)
                .u8(8)
                .u8(8)
                .u8(0)
                .u64(0)
                .u64(Out.UNDEFINED)
                .u64(end)
                .u64(root)
                .checksummed();
    }

    public static Superblock read(Storage storage) throws IOException {
        long size = storage.size();
        for (long base = 0; base + SIGNATURE.length <= size; base = Math.max(512, 2 * base)) {
            In in = In.read(storage, base, Math.min(100, size - base));
            if (Arrays.equals(in.bytes(SIGNATURE.length), SIGNATURE)) {
                Superblock superblock = decode(in, base);
                if (superblock.end < 0 || superblock.end > size - base) {
                    throw new H5Exception("the file is truncated: it has " + size + " bytes but should have "
                            + (base + superblock.end));
                }
                return superblock;
            }
        }
        throw new H5Exception("it is not an HDF5 file");
    }

    private static Superblock decode(In in, long base) {
        int version = in.u8();
        if (version > 3) {
            throw In.unsupported("superblock version " + version);
        }
        in.skip(version < 2 ? 4 : 0);
        if (in.u16() != 0x0808) {
            throw In.unsupported("a file whose addresses do not have 8 bytes");
        }
        String oddity = base == 0 ? null : "a user block";
        if (version >= 2) {
            boolean open = (in.verified(SIZE - 4).u8() & OPEN_FOR_WRITING) != 0 && version == 3;
            long storedBase = in.u64();
            boolean extended = in.u64() != Out.UNDEFINED;
            return new Superblock(
                    base,
                    SIZE,
                    in.u64() - storedBase,
                    in.u64(),
                    open ? "the mark of a writer that did not close it" : extended ? "a superblock extension" : oddity);
        }
        boolean usual = in.skip(1).u32() == (4 | 16 << 16) && version == 0;
        long storedBase = in.skip(version == 0 ? 4 : 8).u64();
        long end = in.skip(8).u64() - storedBase;
        if (in.u64() != Out.UNDEFINED) {
            throw In.unsupported("a file that the family or multi driver has split");
        }
        return new Superblock(base, 96, end, in.skip(8).u64(), usual ? oddity : "B-trees of unusual width");
    }
}
