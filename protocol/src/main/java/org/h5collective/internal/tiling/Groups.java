package org.h5collective.internal.tiling;

import java.util.Arrays;

/**
 * Items sorted by tile, in linear time and keeping their order within a tile.
 *
 * @param tiles the tiles that occur, ascending
 * @param starts where each tile's items start in {@code order}, and the end
 * @param order the items' numbers
 */
public record Groups(long[] tiles, int[] starts, int[] order) {
    private static final int DIGIT_BITS = 12;

    /** What is sorted. */
    interface Items {
        /** The tile of an item, which may be asked for more than once. */
        long tile(int item);

        /** Takes the final place of an item. */
        default void goesTo(int item, long tile, int place) {}
    }

    /** Sorts items whose tiles all lie within some bounds. */
    static Groups of(Items items, int count, long lowest, long highest) {
        return count > 0 && highest - lowest < count
                ? counted(items, count, lowest, (int) (highest - lowest) + 1)
                : sparse(items, count, lowest, highest);
    }

    /** With no more tiles than items, one pass counts and one places. */
    private static Groups counted(Items items, int count, long lowest, int range) {
        int[] next = new int[range];
        for (int item = 0; item < count; item++) {
            next[(int) (items.tile(item) - lowest)]++;
        }
        int groups = 0;
        for (int size : next) {
            groups += Math.min(1, size);
        }
        long[] tiles = new long[groups];
        int[] starts = new int[groups + 1];
        for (int tile = 0, group = 0; tile < range; tile++) {
            if (next[tile] > 0) {
                tiles[group] = lowest + tile;
                starts[group + 1] = starts[group] + next[tile];
                next[tile] = starts[group++];
            }
        }
        int[] order = new int[count];
        for (int item = 0; item < count; item++) {
            long tile = items.tile(item);
            int place = next[(int) (tile - lowest)]++;
            order[place] = item;
            items.goesTo(item, tile, place);
        }
        return new Groups(tiles, starts, order);
    }

    private static Groups sparse(Items items, int count, long lowest, long highest) {
        long[] keys = new long[count];
        int[] order = new int[count];
        boolean ascending = true;
        for (int item = 0; item < count; item++) {
            keys[item] = items.tile(item) - lowest;
            order[item] = item;
            ascending &= item == 0 || keys[item] >= keys[item - 1];
        }
        for (int shift = 0; !ascending && shift < 64 && (highest - lowest) >>> shift != 0; shift += DIGIT_BITS) {
            order = byDigit(keys, order, shift, (int) Math.min(1 << DIGIT_BITS, ((highest - lowest) >>> shift) + 1));
        }
        long[] tiles = keys;
        int[] starts = new int[count + 1];
        int groups = 0;
        for (int place = 0; place < count; place++) {
            long tile = items.tile(order[place]);
            items.goesTo(order[place], tile, place);
            if (groups == 0 || tile != tiles[groups - 1]) {
                tiles[groups] = tile;
                starts[groups++] = place;
            }
        }
        starts[groups] = count;
        return new Groups(Arrays.copyOf(tiles, groups), Arrays.copyOf(starts, groups + 1), order);
    }

    private static int[] byDigit(long[] keys, int[] order, int shift, int digits) {
        int mask = (1 << DIGIT_BITS) - 1;
        int[] next = new int[digits + 1];
        for (long key : keys) {
            next[((int) (key >>> shift) & mask) + 1]++;
        }
        for (int digit = 0; digit < digits; digit++) {
            next[digit + 1] += next[digit];
        }
        int[] sorted = new int[order.length];
        for (int item : order) {
            sorted[next[(int) (keys[item] >>> shift) & mask]++] = item;
        }
        return sorted;
    }

    /** The number of a tile's group, or a negative number. */
    int find(long tile) {
        return Arrays.binarySearch(tiles, tile);
    }
}
