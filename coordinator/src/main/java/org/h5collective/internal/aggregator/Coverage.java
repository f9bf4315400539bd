package org.h5collective.internal.aggregator;

import java.util.Arrays;

/** Which elements of a tile have a value: a bit for each. */
final class Coverage {
    private long[] words = new long[0];
    private int length;
    private int count;

    void reset(int elements) {
        int needed = (elements >>> 6) + 1;
        if (words.length < needed) {
            words = new long[needed];
        } else if (count > 0) {
            Arrays.fill(words, 0, (length >>> 6) + 1, 0);
        }
        length = elements;
        count = 0;
    }

    int count() {
        return count;
    }

    /** Covers runs until one meets a covered element, and returns how many were covered. */
    int claim(int at, int run, int repeat, int stride) {
        int span = (repeat - 1) * stride + run;
        if (repeat >= 64 && 64 % stride == 0 && claimPeriodic(at, at + span, run, stride)) {
            count += repeat * run;
            return repeat;
        }
        long[] bits = words;
        int done = 0;
        for (int from = at; done < repeat; done++, from += stride) {
            int first = from >>> 6;
            int last = (from + run - 1) >>> 6;
            long head = -1L << from;
            long tail = -1L >>> -(from + run);
            if (first == last) {
                if ((bits[first] & head & tail) != 0) {
                    break;
                }
                bits[first] |= head & tail;
            } else {
                long taken = (bits[first] & head) | (bits[last] & tail);
                for (int word = first + 1; word < last; word++) {
                    taken |= bits[word];
                }
                if (taken != 0) {
                    break;
                }
                bits[first] |= head;
                Arrays.fill(bits, first + 1, last, -1L);
                bits[last] |= tail;
            }
        }
        count += done * run;
        return done;
    }

    /** Short runs whose stride divides a word make the same pattern in every word. They are covered all or not at all. */
    private boolean claimPeriodic(int from, int to, int run, int stride) {
        long pattern = 0;
        for (int bit = 0; bit < 64; bit += stride) {
            pattern |= Long.rotateLeft(-1L >>> -run, from + bit);
        }
        int first = from >>> 6;
        int last = (to - 1) >>> 6;
        long head = pattern & -1L << from & (first == last ? -1L >>> -to : -1L);
        long tail = first == last ? head : pattern & -1L >>> -to;
        long taken = (words[first] & head) | (words[last] & tail);
        for (int word = first + 1; word < last && taken == 0; word++) {
            taken = words[word] & pattern;
        }
        if (taken != 0) {
            return false;
        }
        words[first] |= head;
        words[last] |= tail;
        for (int word = first + 1; word < last; word++) {
            words[word] |= pattern;
        }
        return true;
    }

    /** Covers points until one is covered already, and returns its place in the list, or the end. */
    int claim(int[] at, int from, int to) {
        long[] bits = words;
        int next = from;
        for (; next < to && (bits[at[next] >>> 6] & 1L << at[next]) == 0; next++) {
            bits[at[next] >>> 6] |= 1L << at[next];
        }
        count += next - from;
        return next;
    }

    /** The first element in a range that is covered, or that is not; else the end of the range. */
    int next(boolean covered, int from, int to) {
        long flip = covered ? 0 : -1;
        int word = from >>> 6;
        long bits = (words[word] ^ flip) & -1L << from;
        while (bits == 0 && ++word <= to >>> 6) {
            bits = words[word] ^ flip;
        }
        return bits == 0 ? to : Math.min(to, (word << 6) + Long.numberOfTrailingZeros(bits));
    }

    /** Takes a range of elements. */
    interface Ranges {
        void range(int from, int to);
    }

    void gaps(int from, int to, Ranges gaps) {
        for (int start = count == length ? to : next(false, from, to); start < to; ) {
            int end = next(true, start, to);
            gaps.range(start, end);
            start = next(false, end, to);
        }
    }
}
