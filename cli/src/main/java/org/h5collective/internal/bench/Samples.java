package org.h5collective.internal.bench;

import java.util.Arrays;
import java.util.stream.LongStream;
import org.h5collective.model.H5Exception;

/** The values that the workloads write. */
final class Samples {
    private Samples() {}

    /** SplitMix64. */
    static long mix(long seed) {
        long x = seed + 0x9E3779B97F4A7C15L;
        x = (x ^ x >>> 30) * 0xBF58476D1CE4E5B9L;
        x = (x ^ x >>> 27) * 0x94D049BB133111EBL;
        return x ^ x >>> 31;
    }

    static int draw(long seed, long bound) {
        return (int) Long.remainderUnsigned(mix(seed), bound);
    }

    static int length(long elements) {
        if (elements > Integer.MAX_VALUE - 8) {
            throw new H5Exception("a rank's " + elements + " values do not fit one array; use more ranks");
        }
        return (int) elements;
    }

    static double[] ramp(int rank, long count) {
        double[] values = new double[length(count)];
        Arrays.setAll(values, i -> rank + (double) i);
        return values;
    }

    /** A box of a smooth field with noise in its low bits, which compresses about as simulation output does. */
    static float[] field(long[] start, long[] count, long n) {
        float[] values = new float[length(count[0] * count[1] * count[2])];
        double[] wave = LongStream.range(start[2], start[2] + count[2])
                .mapToDouble(x -> 5 * Math.sin(x * 0.05))
                .toArray();
        int next = 0;
        for (long z = start[0]; z < start[0] + count[0]; z++) {
            for (long y = start[1]; y < start[1] + count[1]; y++) {
                double level = 280 + 20 * Math.sin(z * 0.02) * Math.cos(y * 0.03);
                for (int x = 0; x < wave.length; x++) {
                    values[next++] = (float) (level + wave[x] + (mix((z * n + y) * n + start[2] + x) >>> 56) / 4096.0);
                }
            }
        }
        return values;
    }

    /** A rank's share of some elements, in no order. */
    static long[] scattered(long count, long salt, Workload.Place place) {
        long[] index = LongStream.range(0, count)
                .filter(i -> draw(salt + i, place.ranks()) == place.rank())
                .toArray();
        for (int i = index.length; i > 1; i--) {
            int j = draw(count + i, i);
            long swapped = index[i - 1];
            index[i - 1] = index[j];
            index[j] = swapped;
        }
        return index;
    }
}
