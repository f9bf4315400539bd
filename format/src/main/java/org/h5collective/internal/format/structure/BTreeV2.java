package org.h5collective.internal.format.structure;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.h5collective.internal.format.io.Storage;

/** Reads all records of a version 2 B-tree, in order. */
public final class BTreeV2 {
    private static final int OVERHEAD = 10;
    private static final int MAX_DEPTH = 32;

    private final Storage storage;
    private final int recordSize;
    private final int countWidth;

    /** For each depth, the width of the number of records below a node. */
    private final int[] totalWidths;

    private final Set<Long> seen = new HashSet<>();

    private BTreeV2(Storage storage, int nodeSize, int recordSize, int depth) {
        this.storage = storage;
        this.recordSize = recordSize;
        this.totalWidths = new int[depth + 1];
        long below = ((long) nodeSize - OVERHEAD) / recordSize;
        this.countWidth = width(below);
        for (int level = 1; level <= depth; level++) {
            long records = ((long) nodeSize - OVERHEAD - pointerSize(level)) / (recordSize + pointerSize(level));
            below = (records + 1) * below + records;
            totalWidths[level] = width(below);
        }
    }

    public static void forEach(Storage storage, long address, Consumer<In> records) {
        In header = In.read(storage, address, 38).verified(34).expect("BTHD").skip(2);
        int nodeSize = header.size();
        int recordSize = header.u16();
        int depth = header.u16();
        if (recordSize == 0 || depth > MAX_DEPTH) {
            throw In.damaged("the B-tree at byte " + address + " has an impossible shape");
        }
        long root = header.skip(2).u64();
        if (root != Out.UNDEFINED) {
            new BTreeV2(storage, nodeSize, recordSize, depth).visit(root, header.u16(), depth, records);
        }
    }

    /** The bytes that a number up to this limit needs. */
    static int width(long limit) {
        return (63 - Long.numberOfLeadingZeros(Math.max(1, limit))) / 8 + 1;
    }

    private int pointerSize(int level) {
        return 8 + countWidth + totalWidths[level - 1];
    }

    private void visit(long address, long count, int level, Consumer<In> records) {
        if (!seen.add(address)) {
            throw In.damaged("the B-tree node at byte " + address + " is reached twice");
        }
        long size = 6 + count * recordSize + (level == 0 ? 0 : (count + 1) * pointerSize(level));
        In node = In.read(storage, address, size + 4)
                .verified(size)
                .expect(level == 0 ? "BTLF" : "BTIN")
                .skip(2);
        In own = node.take(count * recordSize);
        for (long i = 0; i <= count; i++) {
            if (level > 0) {
                In pointer = node.take(pointerSize(level));
                visit(pointer.u64(), pointer.number(countWidth), level - 1, records);
            }
            if (i < count) {
                records.accept(own.take(recordSize));
            }
        }
    }
}
