package org.h5collective.internal.tiling;

/** The tiles that a rank touches in a dataset, ascending, and how many elements it has in each. */
public record Footprint(long[] tiles, long[] elements) {
    public void forEach(Pattern.Touch touch) {
        for (int i = 0; i < tiles.length; i++) {
            touch.touch(tiles[i], elements[i]);
        }
    }
}
