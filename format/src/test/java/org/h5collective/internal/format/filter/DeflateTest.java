package org.h5collective.internal.format.filter;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.h5collective.model.Filter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeflateTest {
    @Property(seed = "1", tries = 100)
    void eitherLibraryDecodesWhatTheOtherEncodesWithOrWithoutNoisePlanes(
            @ForAll long seed, @ForAll boolean fromNative) {
        SplittableRandom random = new SplittableRandom(seed);
        byte[] bytes = new byte[4 * random.nextInt(1, 50_000)];
        random.nextBytes(bytes);
        Arrays.fill(bytes, bytes.length / 4 * random.nextInt(5), bytes.length, (byte) 1);
        ByteBuffer raw = ByteBuffer.allocateDirect(bytes.length).put(bytes).flip();
        ByteBuffer stored = ByteBuffer.allocateDirect((int) Pipeline.bound(List.of(Filter.gzip(4)), bytes.length));
        ByteBuffer back = ByteBuffer.allocateDirect(bytes.length);
        try (Zlib fast = Zlib.open(4);
                Zlib jdk = new Zlib.Jdk(new Deflater(4, true), new Inflater())) {
            assertThat(fast).isInstanceOf(Zlib.Native.class);
            new Deflate(fromNative ? fast : jdk, 4).encode(raw, stored);
            new Deflate(fromNative ? jdk : fast, 4).decode(stored.flip(), back);
        }
        assertThat(back.flip()).isEqualTo(ByteBuffer.wrap(bytes));
    }

    @Property(seed = "2", tries = 300)
    void runsOfAnyLengthAmongNoiseAreDecodedByBothLibraries(@ForAll long seed, @ForAll boolean byNative) {
        SplittableRandom random = new SplittableRandom(seed);
        ByteBuffer raw = ByteBuffer.allocate(2 * random.nextInt(16 << 10, 200_000));
        while (raw.hasRemaining()) {
            byte[] span =
                    new byte[Math.min(raw.remaining(), random.nextInt(2040, random.nextBoolean() ? 2400 : 80_000))];
            random.nextBytes(span);
            if (random.nextBoolean()) {
                Arrays.fill(span, span[0]);
            }
            raw.put(span);
        }
        ByteBuffer back = ByteBuffer.allocateDirect(raw.capacity());
        try (Zlib zlib = byNative ? Zlib.open(4) : new Zlib.Jdk(new Deflater(4, true), new Inflater())) {
            new Deflate(zlib, 2).decode(encoded(raw.array(), 2), back);
        }
        assertThat(back.flip()).isEqualTo(raw.flip());
    }

    @ParameterizedTest
    @CsvSource({"0, 4096", "16, 64", "64, 4096", "1024, 4096", "65536, 262144", "262144, 262144"})
    void paddedNoiseIsWithinTwoPercentOfZlib(int noise, int period) {
        byte[] bytes = new byte[1 << 21];
        new SplittableRandom(3).nextBytes(bytes);
        for (int at = 0; at < bytes.length; at += period) {
            Arrays.fill(bytes, at + noise, at + period, (byte) 0);
        }
        requireSizeOfZlib(bytes, 4);
    }

    @Property(seed = "3", tries = 100)
    void noiseOfFewerValuesIsWithinTwoPercentOfZlib(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int planes = random.nextInt(1, 5);
        byte[] bytes = new byte[planes << 16];
        random.nextBytes(bytes);
        int values = random.nextInt(64, 257);
        for (int at = random.nextInt(planes) << 16; at < bytes.length; at++) {
            bytes[at] = (byte) random.nextInt(values);
        }
        requireSizeOfZlib(bytes, planes);
    }

    private static void requireSizeOfZlib(byte[] bytes, int planes) {
        Deflater zlib = new Deflater(4);
        zlib.setInput(bytes);
        zlib.finish();
        int theirs = zlib.deflate(new byte[2 * bytes.length]);
        zlib.end();
        assertThat(encoded(bytes, planes).remaining()).isLessThanOrEqualTo(theirs + theirs / 50);
    }

    private static ByteBuffer encoded(byte[] bytes, int planes) {
        ByteBuffer stored = ByteBuffer.allocateDirect((int) Pipeline.bound(List.of(Filter.gzip(4)), bytes.length));
        try (Zlib zlib = Zlib.open(4)) {
            new Deflate(zlib, planes)
                    .encode(ByteBuffer.allocateDirect(bytes.length).put(bytes).flip(), stored);
        }
        return stored.flip();
    }
}
