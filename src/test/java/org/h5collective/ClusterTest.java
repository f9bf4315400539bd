package org.h5collective;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.h5collective.internal.cli.Main;
import org.h5collective.support.Jobs;
import org.h5collective.support.Libhdf5;
import org.h5collective.support.OtherJvm;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Real clusters, with this JVM as node 0. */
@Timeout(180)
class ClusterTest {
    @TempDir
    Path folder;

    private int port;
    private Path path;

    @BeforeEach
    void choose() throws IOException {
        port = OtherJvm.freePort();
        path = folder.resolve("out.h5");
    }

    private String node(int node, int nodes, int ranks) {
        return OtherJvm.node(node, nodes, ranks, port, folder);
    }

    private void run(String settings, String script) {
        try (Job job = Job.join(Jobs.settings(settings))) {
            job.run(OtherJvm.script(script, path, line -> {}));
        }
    }

    @Test
    void emptyRanksAnIoNodeAndANodeThatDoesNotShareTheFolder(@TempDir Path elsewhere) throws Exception {
        try (OtherJvm apart = new OtherJvm(OtherJvm.node(2, 3, 2, port, elsewhere), "uneven", path);
                OtherJvm io = new OtherJvm(node(1, 3, 0), "serve", path)) {
            run(node(0, 3, 3), "uneven");
            assertThat(List.of(apart.process.waitFor(), io.process.waitFor())).containsOnly(0);
        }
        assertThat(Libhdf5.values(path, "/d")).isEqualTo(Jobs.ramp(666_666, 0));
        assertThat(elsewhere).isEmptyDirectory();
    }

    @Test
    void aMillionBlocksAndTenThousandDatasetsFitNoFrameAndArriveAnyway() throws Exception {
        try (OtherJvm other = new OtherJvm(node(1, 2, 1), "many", path)) {
            run(node(0, 2, 1), "many");
        }
        try (Libhdf5 file = Libhdf5.read(path)) {
            assertThat(file.values("/d")).isEqualTo(Jobs.ramp(1_000_000, 0));
            assertThat(file.links("/many")).isEqualTo(10_000);
            assertThat(file.values("/many/9999")).containsExactly(9999, 9999);
        }
    }

    @Test
    void aKilledNodeFailsTheSurvivorsWithItsRanksNamed() throws Exception {
        KillTest.begin(path);
        AtomicInteger commits = new AtomicInteger();
        try (OtherJvm other = new OtherJvm(node(1, 2, 2), "endless", path);
                Job job = Job.join(Jobs.settings(node(0, 2, 1)))) {
            assertThatThrownBy(() -> job.run(OtherJvm.script("endless", path, line -> {
                        if (commits.incrementAndGet() == 3) {
                            other.close();
                        }
                    })))
                    .hasMessageContaining("node 1 (ranks 1-2)");
        }
        KillTest.requireWhole(path, commits.get(), 3);
    }

    @Test
    void tlsAdmitsTheJobsCertificateAndRefusesAnother() throws Exception {
        String ours = keyStore("ours");
        try (OtherJvm stranger =
                new OtherJvm(node(1, 2, 9) + keyStore("theirs") + "cluster.join-timeout = 5 s", "uneven", path)) {
            CompletableFuture<Job> joining = CompletableFuture.supplyAsync(
                    () -> Job.join(Jobs.settings(node(0, 2, 3) + ours + "management.port = 0")),
                    task -> new Thread(task).start());
            assertThat(stranger.line()).contains("the seed nodes did not answer");
            try (OtherJvm friend = new OtherJvm(node(1, 2, 1) + ours + "aggregators = 0", "uneven", path);
                    Job job = joining.join()) {
                URI page = job.management().orElseThrow();
                assertThat(status(page.resolve("/files"), "ours", true)).contains("200");
                assertThat(status(page.resolve("/files"), "ours", false)).contains("403");
                assertThat(status(page.resolve("/alive"), "ours", false)).contains("200");
                job.run(OtherJvm.script("uneven", path, line -> {}));
            }
        }
        assertThat(Libhdf5.values(path, "/d")).isEqualTo(Jobs.ramp(666_666, 0));
    }

    @Test
    void theEndpointsShowWhoIsAwaited() throws Exception {
        try (Job job = Job.local(3, Jobs.settings("management.port = 0"))) {
            URI page = job.management().orElseThrow();
            job.run(rank -> rank.create(folder.resolve("<b>.h5"), file -> {
                file.append("/d", new int[] {1});
                if (rank.number() == 1) {
                    JsonNode shown;
                    do {
                        shown = new ObjectMapper()
                                .readTree(get(page, "/files").body())
                                .at("/files/0");
                    } while (!shown.get("awaited").asText().equals("1"));
                    assertThat(List.of(
                                    shown.get("phase").asText(),
                                    shown.get("arrived").asText(),
                                    shown.at("/last/bytes").asText()))
                            .containsExactly("waiting", "0, 2", "12");
                }
            }));
            assertThat(get(page, "/metrics").body())
                    .contains(
                            "h5collective_exchanged_bytes_total{direction=\"write\"} 12.0",
                            "h5collective_phase_seconds_total{phase=\"commit\"}",
                            "h5collective_buffer_bytes 0.0");
            assertThat(get(page, "/cluster/members").body()).contains("\"Up\"");
            assertThat(Stream.of("/", "/page.js", "/alive", "/ready")
                            .map(route -> get(page, route).statusCode()))
                    .containsOnly(200);
            assertThat(HttpClient.newHttpClient()
                            .send(
                                    HttpRequest.newBuilder(page.resolve("/cluster/members/x"))
                                            .DELETE()
                                            .build(),
                                    HttpResponse.BodyHandlers.ofString())
                            .statusCode())
                    .isEqualTo(405);
        }
    }

    @Test
    void aNodeStaysOnLoopbackAndInItsFolder(@TempDir Path elsewhere) throws IOException {
        assertThatThrownBy(() -> Job.join(Jobs.settings("cluster.host = \"0.0.0.0\"")))
                .hasMessageContaining("needs mutual TLS");
        assertThatThrownBy(() -> Job.local(1, Jobs.settings("management { host = \"0.0.0.0\", port = 0 }")))
                .hasMessageContaining("needs mutual TLS");
        Files.createSymbolicLink(path, elsewhere.resolve("out.h5"));
        assertThatThrownBy(() -> run(node(0, 1, 1), "uneven")).hasMessageContaining("writes only under");
        assertThat(elsewhere).isEmptyDirectory();
    }

    @Test
    void theCommandStartsNodesAndLeavesNoneBehind() throws Exception {
        Process command = OtherJvm.java(
                        Main.class, "write", "../../examples/uneven-ranks.json", "-o", path.toString(), "--nodes", "2")
                .redirectErrorStream(true)
                .start();
        assertThat(new String(command.getInputStream().readAllBytes(), UTF_8)).contains("wrote 112 B");
        assertThat(command.waitFor()).isZero();
        Process killed = OtherJvm.java(
                        Main.class,
                        "bench",
                        "append",
                        "-o",
                        folder.resolve("b.h5").toString(),
                        "--nodes",
                        "2",
                        "--size",
                        "1",
                        "--repeats",
                        "100000")
                .start();
        assertThat(killed.inputReader(UTF_8).readLine()).contains("cold");
        List<ProcessHandle> children = killed.children().toList();
        killed.toHandle().destroyForcibly();
        // The pipe ends only when the child, which shares it, has gone too.
        killed.getErrorStream().transferTo(OutputStream.nullOutputStream());
        assertThat(children).hasSize(1);
    }

    private String keyStore(String name) throws Exception {
        Path file = folder.resolve(name + ".p12");
        assertThat(new ProcessBuilder(
                                Path.of(System.getProperty("java.home"), "bin", "keytool")
                                        .toString(),
                                "-genkeypair",
                                "-keyalg",
                                "EC",
                                "-dname",
                                "CN=h5collective",
                                "-keystore",
                                file.toString(),
                                "-storepass",
                                "h5collective")
                        .start()
                        .waitFor())
                .isZero();
        return "tls.key-store = \"" + file + "\"\n";
    }

    private String status(URI uri, String store, boolean certified) throws Exception {
        char[] password = "h5collective".toCharArray();
        KeyStore keys = KeyStore.getInstance(folder.resolve(store + ".p12").toFile(), password);
        var own = KeyManagerFactory.getInstance("PKIX");
        var trusted = TrustManagerFactory.getInstance("PKIX");
        own.init(keys, password);
        trusted.init(keys);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(certified ? own.getKeyManagers() : null, trusted.getTrustManagers(), null);
        try (Socket socket = tls.getSocketFactory().createSocket(uri.getHost(), uri.getPort())) {
            socket.getOutputStream()
                    .write(("GET " + uri.getPath() + " HTTP/1.1\r\nHost: localhost\r\n\r\n").getBytes(US_ASCII));
            return new String(socket.getInputStream().readNBytes(12), US_ASCII);
        }
    }

    private static HttpResponse<String> get(URI page, String route) {
        return HttpClient.newHttpClient()
                .sendAsync(HttpRequest.newBuilder(page.resolve(route)).build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }
}
