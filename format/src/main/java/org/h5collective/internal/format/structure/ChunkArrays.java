package org.h5collective.internal.format.structure;

import org.h5collective.internal.format.io.Storage;

/** Reads the fixed and extensible arrays that index chunks in the newer format. */
public final class ChunkArrays {
    /** Takes an entry of the array and its number. Entries that were never written are left out. */
    public interface Entries {
        void entry(long number, In entry);
    }

    private final Storage storage;
    private final int entrySize;
    private final Entries entries;

    private ChunkArrays(Storage storage, int entrySize, Entries entries) {
        if (entrySize < 8) {
            throw In.damaged("a chunk index has entries of " + entrySize + " bytes");
        }
        this.storage = storage;
        this.entrySize = entrySize;
        this.entries = entries;
    }

    public static void fixed(Storage storage, long address, Entries entries) {
        In header = In.read(storage, address, 28).verified(24).expect("FAHD").skip(2);
        ChunkArrays array = new ChunkArrays(storage, header.u8(), entries);
        long page = 1L << header.u8();
        long count = header.u64();
        long block = header.u64();
        if (block == Out.UNDEFINED) {
            return;
        }
        if (count <= page) {
            array.block(block, 14, 0, count);
            return;
        }
        long pages = (count + page - 1) / page;
        long size = 14 + (pages + 7) / 8;
        array.pages(block + size + 4, page, 0, count, array.checked(block, size).skip(14), 0);
    }

    public static void extensible(Storage storage, long address, Entries entries) {
        In header = In.read(storage, address, 72).verified(68).expect("EAHD").skip(2);
        ChunkArrays array = new ChunkArrays(storage, header.u8(), entries);
        int bits = header.u8();
        int inline = header.u8();
        int smallestBlock = header.u8();
        int fewestPointers = header.u8();
        long page = 1L << header.u8();
        long index = header.skip(48).u64();
        if (index == Out.UNDEFINED) {
            return;
        }
        int levels = 1 + bits - Integer.numberOfTrailingZeros(smallestBlock);
        int directLevels = 2 * Integer.numberOfTrailingZeros(fewestPointers);
        int prefix = 14 + (bits + 7) / 8;
        In pointers = array.checked(
                        index,
                        14 + (long) inline * array.entrySize + 8 * (2L * (fewestPointers - 1) + levels - directLevels))
                .skip(14);
        array.emit(pointers, 0, inline);
        long first = inline;
        for (int level = 0; level < levels; level++) {
            long blocks = 1L << (level / 2);
            long length = (long) smallestBlock << ((level + 1) / 2);
            long pages = length > page ? length / page : 0;
            long bitmap = blocks * ((pages + 7) / 8);
            long secondary = level < directLevels ? index : pointers.u64();
            if (secondary != Out.UNDEFINED) {
                In addresses = level < directLevels
                        ? pointers
                        : array.checked(secondary, prefix + bitmap + 8 * blocks).skip(prefix);
                In written = addresses.take(bitmap);
                for (long b = 0; b < blocks; b++) {
                    long block = addresses.u64();
                    if (block != Out.UNDEFINED && pages == 0) {
                        array.block(block, prefix, first + b * length, length);
                    } else if (block != Out.UNDEFINED) {
                        array.pages(block + prefix + 4, page, first + b * length, length, written, b * pages);
                    }
                }
            }
            first += blocks * length;
        }
    }

    /** Pages of entries, each with a checksum, and a bit for each that says whether it was written. */
    private void pages(long address, long page, long first, long count, In bitmap, long firstBit) {
        for (long number = 0; number * page < count; number++) {
            long bit = firstBit + number;
            if ((bitmap.from(bitmap.position() + bit / 8).u8() & 0x80 >> (int) (bit % 8)) != 0) {
                block(
                        address + number * (page * entrySize + 4),
                        0,
                        first + number * page,
                        Math.min(page, count - number * page));
            }
        }
    }

    private void block(long address, int prefix, long first, long count) {
        emit(checked(address, prefix + count * entrySize).skip(prefix), first, count);
    }

    private void emit(In in, long first, long count) {
        for (long i = 0; i < count; i++) {
            entries.entry(first + i, in.take(entrySize));
        }
    }

    private In checked(long address, long size) {
        return In.read(storage, address, size + 4).verified(size);
    }
}
