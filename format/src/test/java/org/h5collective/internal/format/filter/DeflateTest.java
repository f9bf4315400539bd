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
}
