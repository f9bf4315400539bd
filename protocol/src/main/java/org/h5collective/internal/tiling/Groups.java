package org.h5collective.internal.tiling;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Items sorted by tile, in linear time and keeping their order within a tile.
 *
 * @param tiles the tiles that occur, ascending
 * @param starts where each tile's items start in {@code order}, and the end
 * @param order the items' numbers
 */
public record Groups(long[] tiles, int[] starts, int[] order) {
    private static final int DIGIT_BITS = 12;

    public static Groups of(long[] keys, int count) {
        long lowest = Long.MAX_VALUE;
        long highest = 0;
        boolean ascending = true;
        for (int i = 0; i < count; i++) {
            ascending &= keys[i] >= highest;
            lowest = Math.min(lowest, keys[i]);
            highest = Math.max(highest, keys[i]);
        }
        if (!ascending && highest - lowest < Math.min(count, 1 << DIGIT_BITS)) {
            return counted(keys, count, lowest, (int) (highest - lowest) + 1);
        }
        int[] order = new int[count];
        Arrays.setAll(order, i -> i);
        for (int shift = 0; !ascending && shift < 64 && (highest - lowest) >>> shift != 0; shift += DIGIT_BITS) {
            order = byDigit(
                    keys, order, lowest, shift, (int) Math.min(1 << DIGIT_BITS, ((highest - lowest) >>> shift) + 1));
        }
        int most = count == 0 ? 0 : (int) Math.min(count - 1, highest - lowest) + 1;
        long[] tiles = new long[most];
        int[] starts = new int[most + 1];
        int groups = 0;
        for (int i = 0; i < count; i++) {
            long key = keys[order[i]];
            if (groups == 0 || key != tiles[groups - 1]) {
                tiles[groups] = key;
                starts[groups++] = i;
            }
        }
        starts[groups] = count;
        return new Groups(Arrays.copyOf(tiles, groups), Arrays.copyOf(starts, groups + 1), order);
    }

    /** Many items in few tiles need one pass to count and one to place. */
    private static Groups counted(long[] keys, int count, long lowest, int range) {
        int[] next = new int[range + 1];
        for (int i = 0; i < count; i++) {
            next[(int) (keys[i] - lowest) + 1]++;
        }
        int[] occupied =
                IntStream.range(0, range).filter(tile -> next[tile + 1] > 0).toArray();
        for (int tile = 0; tile < range; tile++) {
            next[tile + 1] += next[tile];
        }
        int[] starts = IntStream.concat(Arrays.stream(occupied).map(tile -> next[tile]), IntStream.of(count))
                .toArray();
        int[] order = new int[count];
        for (int i = 0; i < count; i++) {
            order[next[(int) (keys[i] - lowest)]++] = i;
        }
        return new Groups(
                Arrays.stream(occupied).mapToLong(tile -> lowest + tile).toArray(), starts, order);
    }

    private static int[] byDigit(long[] keys, int[] order, long lowest, int shift, int digits) {
        int mask = (1 << DIGIT_BITS) - 1;
        int[] next = new int[digits + 1];
        for (int i = 0; i < order.length; i++) {
            next[((int) ((keys[i] - lowest) >>> shift) & mask) + 1]++;
        }
        for (int digit = 0; digit < digits; digit++) {
            next[digit + 1] += next[digit];
        }
        int[] sorted = new int[order.length];
        for (int item : order) {
            sorted[next[(int) ((keys[item] - lowest) >>> shift) & mask]++] = item;
        }
        return sorted;
    }

    /** The number of a tile's group, or a negative number. */
    public int find(long tile) {
        return Arrays.binarySearch(tiles, tile);
    }

    /** The items' values, sorted. */
    int[] sorted(int[] values) {
        int[] sorted = new int[order.length];
        for (int i = 0; i < sorted.length; i++) {
            sorted[i] = values[order[i]];
        }
        return sorted;
    }
}
