package org.h5collective;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.h5collective.data.DatasetSpec;
import org.h5collective.internal.channel.Cbor;
import org.h5collective.internal.channel.DataChannel;
import org.h5collective.internal.cluster.Wire;
import org.h5collective.internal.format.io.Disk;
import org.h5collective.internal.format.io.LocalDisk;
import org.h5collective.internal.node.Engine;
import org.h5collective.internal.node.Peers;
import org.h5collective.internal.protocol.Exchange;
import org.h5collective.internal.protocol.Message;
import org.h5collective.internal.protocol.Offers;
import org.h5collective.internal.protocol.Settings;
import org.h5collective.internal.protocol.Topology;
import org.h5collective.model.Filter;
import org.h5collective.model.Selection;
import org.h5collective.support.Jobs;
import org.h5collective.support.Libhdf5;
import org.h5collective.support.SimulatedCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What crosses between nodes, and who writes. */
class ExchangeTest {
    private static final List<Topology.Host> TWO =
            List.of(Topology.Host.of(0, "a", 1, 1), Topology.Host.of(1, "b", 1, 1));
    private static final int LARGE = 1 << 20;

    @TempDir
    Path folder;

    private Path path() {
        return folder.resolve("out.h5");
    }

    private static SimulatedCluster cluster(List<Topology.Host> hosts) throws IOException {
        return new SimulatedCluster(0, 0, Jobs.settings(""), hosts, node -> new LocalDisk(true));
    }

    @Test
    void bytesNearTheirAggregatorNeverTouchTheNetwork() throws IOException {
        try (SimulatedCluster cluster = cluster(TWO)) {
            assertThat(cluster.run(rank -> rank.create(
                            path(), file -> file.join("/d", Jobs.ramp(LARGE, (long) LARGE * rank.number())))))
                    .containsOnlyNulls();
            assertThat(cluster.traffic()).isZero();
        }
        assertThat(Libhdf5.values(path(), "/d")).isEqualTo(Jobs.ramp(2 * LARGE, 0));
    }

    @Test
    void aNodeWithoutDataTakesItsShareOfCompression() throws IOException {
        try (SimulatedCluster cluster = cluster(TWO)) {
            assertThat(cluster.run(rank -> rank.create(
                            path(),
                            file -> file.collective()
                                    .declare(
                                            "/d",
                                            DatasetSpec.of(0)
                                                    .withChunks(LARGE / 16)
                                                    .withFilters(Filter.gzip(1)))
                                    .join("/d", Jobs.ramp(LARGE * rank.number(), 0))
                                    .run())))
                    .containsOnlyNulls();
            assertThat(cluster.traffic()).isBetween(4L * LARGE, 5L * LARGE);
        }
        assertThat(Libhdf5.values(path(), "/d")).isEqualTo(Jobs.ramp(LARGE, 0));
    }

    @Test
    void messagesFollowTheRanksAndTheDomainsAndNotTheirProduct() throws IOException {
        AtomicInteger messages = new AtomicInteger();
        try (SimulatedCluster cluster =
                cluster(List.of(Topology.Host.of(0, "a", 0, 32), Topology.Host.of(1, "b", 64, 32)))) {
            cluster.onMessage(count -> messages.accumulateAndGet(count, Math::max));
            assertThat(cluster.run(rank -> rank.create(
                            path(), file -> file.join("/d", Jobs.ramp(LARGE / 64, (long) LARGE / 64 * rank.number())))))
                    .containsOnlyNulls();
        }
        // For each rank: three calls, their answers, and its end. The rest is for two domains and the file.
        assertThat(messages.get()).isBetween(7 * 64, 7 * 64 + 12);
        assertThat(Libhdf5.values(path(), "/d")).isEqualTo(Jobs.ramp(LARGE, 0));
    }

    @Test
    void aHelloOfAnotherVersionIsStillUnderstood() throws IOException {
        byte[] bytes = Cbor.MAPPER.writeValueAsBytes(Map.of("protocol", 99, "node", 1, "host", "b", "novelty", true));
        assertThat(Cbor.MAPPER.readValue(bytes, Wire.Hello.class)).isEqualTo(new Wire.Hello(99, 1, 0, 0, 0, 0, "b", 0));
    }

    @Test
    void aDecompositionOfManyVariablesIsSentOnce() throws IOException {
        long[] points = LongStream.range(0, 10_000).map(i -> 9_999 - i).toArray();
        try (SimulatedCluster cluster =
                cluster(List.of(Topology.Host.of(0, "a", 0, 1), Topology.Host.of(1, "b", 1, 0)))) {
            assertThat(cluster.run(rank -> rank.create(path(), file -> {
                        Selection selection = Selection.points(1, points);
                        IntStream.range(0, 50)
                                .forEach(i -> file.collective()
                                        .declare("/v" + i, DatasetSpec.of(points.length))
                                        .write("/v" + i, selection, new byte[points.length])
                                        .run());
                    })))
                    .containsOnlyNulls();
            assertThat(cluster.traffic()).isBetween(540_000L, 560_000L);
        }
    }

    @Test
    void stringsAndTheirErrorsCrossBothWays() throws IOException {
        String[] texts =
                IntStream.range(0, 40_000).mapToObj(i -> "é".repeat(i % 9) + i).toArray(String[]::new);
        try (SimulatedCluster cluster =
                cluster(List.of(Topology.Host.of(0, "a", 0, 1), Topology.Host.of(1, "b", 1, 0)))) {
            assertThat(cluster.run(rank -> rank.create(path(), file -> {
                        String[] found = new String[texts.length];
                        file.collective()
                                .join("/s", texts)
                                .join("/n", Jobs.ramp(LARGE, 0))
                                .run();
                        assertThatThrownBy(() -> file.read("/n", Selection.all(), new byte[LARGE]))
                                .hasMessageContaining("rank 0, /n: the value");
                        file.read("/s", Selection.all(), found);
                        assertThat(found).isEqualTo(texts);
                    })))
                    .containsOnlyNulls();
        }
        try (Libhdf5 file = Libhdf5.read(path())) {
            assertThat(file.strings("/s")).isEqualTo(List.of(texts));
        }
    }

    @Test
    void aNodeThatSeesAnotherFileAtThePathWritesNothingToIt() throws IOException {
        Path stranger = Files.write(folder.resolve("stranger"), new byte[4096]);
        Disk real = new LocalDisk(false);
        Disk elsewhere = (Disk) Proxy.newProxyInstance(
                Disk.class.getClassLoader(),
                new Class<?>[] {Disk.class},
                (proxy, method, arguments) -> real.attach(stranger, true));
        try (SimulatedCluster cluster =
                new SimulatedCluster(0, 0, Jobs.settings(""), TWO, node -> node == 0 ? real : elsewhere)) {
            assertThat(cluster.run(rank -> rank.create(
                            path(), file -> file.join("/d", Jobs.ramp(LARGE, (long) LARGE * rank.number())))))
                    .containsOnlyNulls();
        }
        assertThat(Libhdf5.values(path(), "/d")).isEqualTo(Jobs.ramp(2 * LARGE, 0));
        assertThat(stranger).hasBinaryContent(new byte[4096]);
    }

    @Test
    void theChunksOfALostIoNodeGoToTheOthers() throws IOException {
        try (SimulatedCluster cluster =
                cluster(List.of(Topology.Host.of(0, "a", 1, 1), Topology.Host.of(1, "b", 0, 1)))) {
            // The attach, its answer, and then the first domains.
            cluster.onMessage(
                    count -> IntStream.of(1).filter(node -> count == 7).forEach(cluster::cutOff));
            assertThat(cluster.run(rank -> rank.create(
                            path(),
                            file -> file.collective()
                                    .declare(
                                            "/d",
                                            DatasetSpec.of(0)
                                                    .withChunks(LARGE / 64)
                                                    .withFilters(Filter.gzip(1)))
                                    .join("/d", Jobs.ramp(LARGE, 0))
                                    .run())))
                    .containsExactly(null, "node 0 (rank 0) is cut off");
        }
        assertThat(Libhdf5.values(path(), "/d")).isEqualTo(Jobs.ramp(LARGE, 0));
    }

    @Test
    void theDataChannelServesOnlyItsOwnJobAndRefusesHugeFrames() throws IOException {
        byte[] token = new byte[DataChannel.TOKEN_BYTES];
        Arrays.fill(token, (byte) 7);
        try (DataChannel channel =
                new DataChannel(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), null, Thread::new)) {
            channel.open(new DataChannel.Job(new Topology(TWO), 0, List.of(), token), new Offers());
            for (byte[] shown : List.of(new byte[token.length], token)) {
                try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), channel.port())) {
                    ByteBuffer request = ByteBuffer.allocate(shown.length + 12)
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .put(shown)
                            .putInt(1)
                            .putInt(0)
                            .putInt(Integer.MAX_VALUE);
                    socket.getOutputStream().write(request.array(), 0, shown.length + (shown[0] == 0 ? 4 : 12));
                    assertThat(socket.getInputStream().read()).isEqualTo(-1);
                }
            }
        }
    }

    @Test
    void aNodeThatLeavesBetweenRunsFailsOnlyARunThatIsThenBegun() throws IOException {
        try (SimulatedCluster cluster = cluster(List.of(
                Topology.Host.of(0, "a", 1, 1), Topology.Host.of(1, "b", 1, 1), Topology.Host.of(2, "c", 0, 1)))) {
            assertThat(cluster.run(rank -> {})).containsOnlyNulls();
            cluster.engines.get(0).lost(1, "has left the job", true);
            cluster.engines.get(2).lost(0, "has left the job", true);
            cluster.engines.get(2).serve();
            assertThatThrownBy(() -> cluster.engines.get(0).run(rank -> rank.create(path(), file -> {})))
                    .hasMessage("node 1 (rank 1) has left the job");
        }
    }

    @Test
    void allNodesHearOfARunsEndBeforeTheCoordinatorsOwnCanLeave() {
        CompletableFuture<Boolean> leftAlready = new CompletableFuture<>();
        CompletableFuture<Boolean> returned = new CompletableFuture<>();
        Topology topology = new Topology(List.of(Topology.Host.of(0, "a", 1, 1), Topology.Host.of(1, "b", 0, 0)));
        try (Engine engine = new Engine(
                Jobs.SYSTEM,
                Settings.of(Jobs.settings("").getConfig("h5collective")),
                topology,
                0,
                new LocalDisk(false),
                new Peers() {
                    @Override
                    public void send(int node, int index, Message message) {
                        leftAlready.complete(returned.copy()
                                .completeOnTimeout(false, 200, TimeUnit.MILLISECONDS)
                                .join());
                    }

                    @Override
                    public Exchange exchange(Offers local) {
                        return local;
                    }
                })) {
            engine.run(rank -> {});
            returned.complete(true);
        }
        assertThat(leftAlready.join()).isFalse();
    }
}
