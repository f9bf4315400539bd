package org.h5collective.internal.management;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import akka.actor.typed.ActorSystem;
import akka.http.javadsl.ConnectionContext;
import akka.http.javadsl.Http;
import akka.http.javadsl.HttpsConnectionContext;
import akka.http.javadsl.ServerBuilder;
import akka.http.javadsl.model.AttributeKeys;
import akka.http.javadsl.model.ContentType;
import akka.http.javadsl.model.ContentTypes;
import akka.http.javadsl.model.HttpMethods;
import akka.http.javadsl.model.HttpRequest;
import akka.http.javadsl.model.HttpResponse;
import akka.http.javadsl.model.StatusCode;
import akka.http.javadsl.model.StatusCodes;
import akka.http.javadsl.model.headers.RawHeader;
import akka.http.javadsl.server.Directives;
import akka.http.javadsl.server.Route;
import akka.management.javadsl.AkkaManagement;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.LongSupplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.h5collective.internal.node.Engine;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;

/** A node's HTTP server. Under TLS, all but the health probes need a client certificate. */
public final class Endpoints {
    private static final Set<String> PROBES = Set.of("/alive", "/ready");
    private static final Map<String, ContentType> PAGES = Map.of(
            "/",
            ContentTypes.TEXT_HTML_UTF8,
            "/page.js",
            ContentTypes.parse("text/javascript; charset=UTF-8"),
            "/page.css",
            ContentTypes.parse("text/css; charset=UTF-8"));
    private static final ObjectMapper JSON = new ObjectMapper();

    private record Shown(Engine engine, Metrics metrics) {}

    private final boolean secured;
    private final boolean loopback;
    private final LongSupplier traffic;
    private final URI uri;
    private volatile @Nullable Shown shown;

    /** Binds at once, so that probes and Cluster Bootstrap are served while the nodes meet. */
    public Endpoints(ActorSystem<?> system, InetSocketAddress address, @Nullable SSLContext tls, LongSupplier traffic) {
        this.secured = tls != null;
        this.loopback = address.getAddress().isLoopbackAddress();
        this.traffic = traffic;
        ServerBuilder plain = Http.get(system).newServerAt(address.getAddress().getHostAddress(), address.getPort());
        HttpsConnectionContext https = tls == null ? null : ConnectionContext.httpsServer(() -> engine(tls, false));
        if (tls != null) {
            Http.get(system)
                    .setDefaultClientHttpsContext(ConnectionContext.httpsClient((host, port) -> engine(tls, true)));
        }
        Route akka = AkkaManagement.get(system)
                .getRoutes(settings -> https == null
                        ? settings.withReadOnly(true)
                        : settings.withReadOnly(true).withHttpsConnectionContext(https));
        Route all = Directives.extractRequest(request -> {
            CompletionStage<HttpResponse> own = answer(request);
            return own == null ? akka : Directives.completeWithFuture(own);
        });
        try {
            int port = (https == null ? plain : plain.enableHttps(https))
                    .bind(all)
                    .toCompletableFuture()
                    .join()
                    .localAddress()
                    .getPort();
            this.uri = new URI(secured ? "https" : "http", null, address.getHostString(), port, "/", null, null);
        } catch (CompletionException | URISyntaxException e) {
            throw new H5Exception(
                    "cannot serve the endpoints on " + address.getHostString() + ":" + address.getPort()
                            + "; the port is in use, or the address is not this host's",
                    e);
        }
    }

    public void show(Engine engine) {
        shown = new Shown(engine, new Metrics(engine, traffic));
        engine.managedAt(uri);
    }

    /** Null for a request that Akka Management may answer. */
    private @Nullable CompletionStage<HttpResponse> answer(HttpRequest request) {
        String path = request.getUri().path();
        if (!request.method().equals(HttpMethods.GET)) {
            return text(StatusCodes.METHOD_NOT_ALLOWED, "the endpoints are read-only");
        }
        if (PROBES.contains(path)) {
            return null;
        }
        if (secured && !certified(request)) {
            return text(StatusCodes.FORBIDDEN, "a client certificate is needed");
        }
        // Otherwise any web page could read these endpoints by pointing its own name at loopback.
        if (loopback
                && !secured
                && !request.getUri().host().address().matches("localhost|127\\.[\\d.]+|\\[?[0:]+1]?")) {
            return text(StatusCodes.FORBIDDEN, "ask for localhost");
        }
        ContentType page = PAGES.get(path);
        if (page != null) {
            return CompletableFuture.completedFuture(
                    response(page, resource(path.equals("/") ? "page.html" : path.substring(1))));
        }
        if (path.startsWith("/cluster/members") || path.startsWith("/bootstrap/")) {
            return null;
        }
        if (!path.equals("/files") && !path.equals("/metrics")) {
            return text(StatusCodes.NOT_FOUND, "try /, /files, /metrics, /cluster/members, /alive or /ready");
        }
        Shown now = shown;
        if (now == null) {
            return text(StatusCodes.SERVICE_UNAVAILABLE, "waiting for the other nodes");
        }
        if (path.equals("/metrics")) {
            return text(StatusCodes.OK, now.metrics.scrape());
        }
        return now.engine
                .monitor()
                .status()
                .thenApplyAsync(status -> response(
                        ContentTypes.APPLICATION_JSON,
                        JSON.<ObjectNode>valueToTree(status)
                                .put("node", now.engine.node())
                                .put("nodes", now.engine.topology().nodes())
                                .put("ranks", now.engine.topology().ranks())
                                .toPrettyString()
                                .getBytes(UTF_8)));
    }

    private static boolean certified(HttpRequest request) {
        try {
            return request.getAttribute(AttributeKeys.sslSession)
                            .orElseThrow()
                            .getSession()
                            .getPeerCertificates()
                            .length
                    > 0;
        } catch (SSLPeerUnverifiedException e) {
            return false;
        }
    }

    private static SSLEngine engine(SSLContext tls, boolean client) {
        SSLEngine engine = tls.createSSLEngine();
        engine.setUseClientMode(client);
        engine.setWantClientAuth(true);
        return engine;
    }

    private static CompletionStage<HttpResponse> text(StatusCode status, String text) {
        return CompletableFuture.completedFuture(
                response(ContentTypes.TEXT_PLAIN_UTF8, text.getBytes(UTF_8)).withStatus(status));
    }

    private static HttpResponse response(ContentType type, byte[] body) {
        return HttpResponse.create()
                .withEntity(type, body)
                .addHeader(RawHeader.create("Content-Security-Policy", "default-src 'self'"))
                .addHeader(RawHeader.create("X-Content-Type-Options", "nosniff"));
    }

    private static byte[] resource(String name) {
        try (InputStream in = requireNonNull(Endpoints.class.getResourceAsStream(name))) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
