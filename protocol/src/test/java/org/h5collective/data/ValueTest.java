package org.h5collective.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.h5collective.model.Datatype;
import org.junit.jupiter.api.Test;

class ValueTest {
    @Property(seed = "1")
    void aWholeNumberConvertsJustWhenItFits(@ForAll long value) {
        for (Datatype.Int type : List.of(
                Datatype.INT8,
                Datatype.UINT8,
                Datatype.INT16,
                Datatype.UINT32,
                Datatype.UINT64,
                new Datatype.Int(4, true, true))) {
            boolean fits = type.signed()
                    ? BigInteger.valueOf(value).bitLength() < 8 * type.size()
                    : value >= 0 && BigInteger.valueOf(value).bitLength() <= 8 * type.size();
            if (fits) {
                assertThat(Value.of(value).to(type).asLong()).isEqualTo(value);
            } else {
                assertThatThrownBy(() -> Value.of(value).to(type)).hasMessageContaining(value + " does not fit");
            }
        }
    }

    @Test
    void floatsRoundButNeverOverflowOrLoseAFractionToAnInteger() {
        assertThat(Value.of(0.1).to(Datatype.FLOAT32).asDouble()).isEqualTo(0.1f);
        assertThat(Value.of(65519.0).to(Datatype.FLOAT16).asDouble()).isEqualTo(65504);
        assertThatThrownBy(() -> Value.of(65520.0).to(Datatype.FLOAT16)).hasMessageContaining("does not fit float16");
        assertThatThrownBy(() -> Value.of(1.5).to(Datatype.INT32)).hasMessageContaining("1.5 does not fit int32");
        assertThatThrownBy(() -> Value.of(Double.NaN).to(Datatype.INT64)).hasMessageContaining("NaN does not fit");
        assertThatThrownBy(() -> Value.of("abc").to(Datatype.text(2))).hasMessageContaining("does not fit S2");
    }
}
