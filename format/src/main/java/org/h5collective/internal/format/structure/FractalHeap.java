package org.h5collective.internal.format.structure;

import java.util.HashMap;
import java.util.Map;
import org.h5collective.internal.format.io.Storage;

/** Reads the objects of a fractal heap, where groups and objects in the newer format keep many links or attributes. */
public final class FractalHeap {
    private static final int HEADER = 142;

    private final Storage storage;
    private final int idLength;
    private final long hugeTree;
    private final int tableWidth;
    private final long firstBlock;
    private final int directRows;
    private final int offsetWidth;
    private final int lengthWidth;
    private final long root;
    private final int rootRows;
    private final Map<Long, Extent> huge = new HashMap<>();

    public FractalHeap(Storage storage, long address) {
        In in = In.read(storage, address, HEADER + 4).expect("FRHP").skip(1);
        this.storage = storage;
        this.idLength = in.u16();
        if (in.u16() != 0) {
            throw In.unsupported("a compressed fractal heap");
        }
        long largestManaged = in.verified(HEADER).skip(1).u32();
        this.hugeTree = in.skip(8).u64();
        this.tableWidth = in.skip(80).u16();
        this.firstBlock = in.u64();
        long largestBlock = in.u64();
        this.directRows = log(largestBlock) - log(firstBlock) + 2;
        this.offsetWidth = (in.u16() + 7) / 8;
        this.lengthWidth = Math.min((log(largestBlock) + 7) / 8, BTreeV2.width(largestManaged));
        this.root = in.skip(2).u64();
        this.rootRows = in.u16();
    }

    public In get(In id) {
        int first = id.u8();
        return switch (first >> 4) {
            case 0 -> managed(root, rootRows, id.number(offsetWidth), id.number(lengthWidth));
            case 1 -> huge(id);
            case 2 -> id.take(idLength <= 18 ? (first & 15) + 1L : ((first & 15) << 8 | id.u8()) + 1L);
            default -> throw In.damaged("an invalid heap ID near byte " + id.address());
        };
    }

    /** An object at an offset from the start of a block; a block with no rows holds objects itself. */
    private In managed(long block, int rows, long offset, long length) {
        if (rows == 0) {
            return In.read(storage, block + offset, length);
        }
        long rest = offset;
        for (int row = 0; row < rows; row++) {
            long size = firstBlock << Math.max(0, row - 1);
            if (rest < size * tableWidth) {
                long entry = (long) row * tableWidth + rest / size;
                long child = In.read(storage, block + 13 + offsetWidth + 8 * entry, 8)
                        .u64();
                int childRows = row < directRows ? 0 : log(size) - log(firstBlock * tableWidth) + 1;
                if (childRows >= rows) {
                    break;
                }
                return managed(child, childRows, rest % size, length);
            }
            rest -= size * tableWidth;
        }
        throw In.damaged("an object lies outside the fractal heap at byte " + root);
    }

    private In huge(In id) {
        if (idLength >= 17) {
            return In.read(storage, id.u64(), id.u64());
        }
        if (huge.isEmpty()) {
            BTreeV2.forEach(storage, hugeTree, entry -> {
                Extent extent = new Extent(entry.u64(), entry.u64());
                huge.put(entry.u64(), extent);
            });
        }
        Extent extent = huge.get(id.number(Math.min(8, idLength - 1)));
        if (extent == null) {
            throw In.damaged("a large object is missing from the fractal heap at byte " + root);
        }
        return In.read(storage, extent.address(), extent.size());
    }

    private static int log(long value) {
        return 63 - Long.numberOfLeadingZeros(value);
    }
}
