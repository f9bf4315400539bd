package org.h5collective.internal.tiling;

import java.util.Arrays;
import java.util.List;
import org.h5collective.model.H5Exception;

/** A growing list of (tile, elements, owner), without an object for each. */
public final class Touches {
    /** Planning takes a few hundred bytes of heap for each tile touched. */
    private static final int MAX = 200_000_000;

    private long[] tiles = new long[4];
    private long[] elements = new long[4];
    private int[] owners = new int[4];
    private int size;

    /** The touches of some blocks, each owned by its block's number. */
    static Touches of(List<Pattern> blocks) {
        Touches touches = new Touches();
        for (int block = 0; block < blocks.size(); block++) {
            int owner = block;
            blocks.get(block).footprint((tile, elements) -> touches.add(tile, elements, owner));
        }
        return touches;
    }

    public void add(long tile, long count, int owner) {
        if (size == tiles.length) {
            requireRoom(size);
            tiles = Arrays.copyOf(tiles, 2 * size);
            elements = Arrays.copyOf(elements, 2 * size);
            owners = Arrays.copyOf(owners, 2 * size);
        }
        tiles[size] = tile;
        elements[size] = count;
        owners[size++] = owner;
    }

    static int requireRoom(long count) {
        if (count > 1024 && count >= Math.min(MAX, Runtime.getRuntime().maxMemory() / 512)) {
            throw new H5Exception("the collective has over " + count
                    + " pieces of chunks, too many to plan with this heap; use larger chunks or several collectives");
        }
        return (int) count;
    }

    public int size() {
        return size;
    }

    public long elements(int touch) {
        return elements[touch];
    }

    public int owner(int touch) {
        return owners[touch];
    }

    public Groups byTile() {
        long lowest = Long.MAX_VALUE;
        long highest = 0;
        for (int touch = 0; touch < size; touch++) {
            lowest = Math.min(lowest, tiles[touch]);
            highest = Math.max(highest, tiles[touch]);
        }
        return Groups.of(touch -> tiles[touch], size, lowest, highest);
    }

    int[] owners(Groups groups) {
        int[] sorted = new int[size];
        Arrays.setAll(sorted, place -> owners[groups.order()[place]]);
        return sorted;
    }

    Footprint footprint(Groups groups) {
        long[] totals = new long[groups.tiles().length];
        for (int group = 0; group < totals.length; group++) {
            for (int i = groups.starts()[group]; i < groups.starts()[group + 1]; i++) {
                totals[group] += elements[groups.order()[i]];
            }
        }
        return new Footprint(groups.tiles(), totals);
    }
}
