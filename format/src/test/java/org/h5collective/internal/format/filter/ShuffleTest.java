package org.h5collective.internal.format.filter;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ShuffleTest {
    @Property(seed = "1", tries = 300)
    void eachByteGoesToItsPlaneAndBackAndALeftoverStaysAtTheEnd(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int size = random.nextInt(1, random.nextInt(8) == 0 ? 3000 : 17);
        byte[] woven = new byte[random.nextInt(1 << random.nextInt(1, 17))];
        random.nextBytes(woven);
        byte[] planar = woven.clone();
        int count = woven.length / size;
        for (int at = 0; at < count * size; at++) {
            planar[at % size * count + at / size] = woven[at];
        }
        ByteBuffer out = ByteBuffer.allocate(woven.length);
        new Shuffle(size).encode(ByteBuffer.wrap(woven), out);
        assertThat(out.flip()).isEqualTo(ByteBuffer.wrap(planar));
        new Shuffle(size).decode(ByteBuffer.wrap(planar), out.clear());
        assertThat(out.flip()).isEqualTo(ByteBuffer.wrap(woven));
    }
}
