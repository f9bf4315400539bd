package org.h5collective.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.IntStream;
import org.h5collective.internal.protocol.Topology;
import org.junit.jupiter.api.Test;

class EnrolmentTest {
    private static Wire.Hello hello(int node, int ranks, int jobRanks) {
        return new Wire.Hello(Wire.PROTOCOL, node, 3, ranks, jobRanks, 1, "host", 0);
    }

    private static Enrolment of(Wire.Hello... hellos) {
        Enrolment enrolment = new Enrolment(hello(0, 1, 0));
        IntStream.range(0, hellos.length).forEach(i -> enrolment.add(hellos[i], "address" + i));
        return enrolment;
    }

    @Test
    void ranksFollowTheNodesNumbersAndNotTheirArrival() {
        assertThat(of(hello(2, -1, 7), hello(1, 0, 0), hello(0, -1, 7)).roster().hosts())
                .extracting(Topology.Host::ranks)
                .containsExactly(4, 0, 3);
    }

    @Test
    void whatIsMissingDuplicateOrForeignIsNamed() {
        assertThat(of(hello(0, 4, 0), hello(2, 4, 0)).missing()).isEqualTo("node 1 (from rank 4 on)");
        assertThatThrownBy(of(hello(0, 2, 8), hello(1, 2, 8), hello(2, 2, 8))::roster)
                .hasMessageContaining("ranks 6-7 missing");
        assertThatThrownBy(() -> of(hello(0, 2, 0), hello(1, 2, 0), hello(1, 2, 0)))
                .hasMessageContaining("address1 and address2 say that they are node 1 (from rank 2 on)");
        assertThatThrownBy(() -> of(new Wire.Hello(99, 1, 3, 1, 0, 1, "host", 0)))
                .hasMessageContaining("node 1 at address0 speaks protocol 99");
    }
}
