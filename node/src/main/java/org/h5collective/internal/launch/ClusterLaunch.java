package org.h5collective.internal.launch;

import akka.actor.typed.ActorSystem;
import akka.management.cluster.bootstrap.ClusterBootstrap;
import akka.remote.RemoteTransportException;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigValueType;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.h5collective.internal.channel.DataChannel;
import org.h5collective.internal.cluster.ClusterPeers;
import org.h5collective.internal.cluster.Wire;
import org.h5collective.internal.format.io.ConfinedDisk;
import org.h5collective.internal.format.io.LocalDisk;
import org.h5collective.internal.management.Endpoints;
import org.h5collective.internal.node.Engine;
import org.h5collective.internal.node.Threads;
import org.h5collective.internal.protocol.Settings;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Names;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Starts a node of a cluster, and waits for the others. */
final class ClusterLaunch {
    private ClusterLaunch() {}

    static Engine start(Config config) {
        Deque<Runnable> closers = new ArrayDeque<>();
        try {
            Engine engine = start(config, closers);
            closers.descendingIterator().forEachRemaining(engine::onClose);
            return engine;
        } catch (IOException | RuntimeException e) {
            closers.forEach(Runnable::run);
            throw new H5Exception(
                    e instanceof ConfigException ? "settings: " + e.getMessage() : H5Exception.describe(e), e);
        }
    }

    private static Engine start(Config config, Deque<Runnable> closers) throws IOException {
        Config own = config.getConfig("h5collective");
        Config cluster = own.getConfig("cluster");
        Settings settings = Settings.of(own);
        Security security = Security.of(own);
        int nodes = (int) Settings.within("cluster.nodes", cluster.getLong("nodes"), 1, 100_000);
        int node = (int) Settings.within("cluster.node", cluster.getLong("node"), 0, nodes - 1L);
        int ranks = cluster.getString("ranks").equals("share")
                ? -1
                : (int) Settings.within("cluster.ranks", cluster.getLong("ranks"), 0, Engine.MAX_RANKS);
        String host = cluster.getString("host");
        InetSocketAddress address = security.bind(host, cluster.getInt("port"));
        boolean bootstrap = cluster.getBoolean("bootstrap");
        InetSocketAddress managed = own.getString("management.port").equals("off")
                ? null
                : security.bind(own.getString("management.host"), own.getInt("management.port"));
        if (bootstrap && managed == null) {
            throw new H5Exception("Cluster Bootstrap needs h5collective.management.port");
        }
        if (!bootstrap && node > 0 && seeds(cluster).isEmpty()) {
            throw new H5Exception("node " + node + " needs the address of node 0 (--seed, h5collective.cluster.seeds)");
        }

        DataChannel channel = new DataChannel(
                security.bind(host, cluster.getInt("data-port")), security.tls(), Threads.named("data"));
        closers.push(channel::close);
        ActorSystem<?> system = system(config, address, managed, security, node);
        closers.push(() -> Launch.stop(system));
        Endpoints endpoints = managed == null ? null : new Endpoints(system, managed, security.tls(), channel::traffic);
        if (bootstrap) {
            ClusterBootstrap.get(system).start();
        } else if (seeds(cluster).isEmpty()) {
            akka.cluster.Cluster.get(system)
                    .join(akka.cluster.Cluster.get(system).selfAddress());
        }
        ClusterPeers peers = new ClusterPeers(
                system,
                new Wire.Hello(
                        Wire.PROTOCOL,
                        node,
                        nodes,
                        ranks,
                        cluster.getInt("job-ranks"),
                        settings.aggregators(),
                        host,
                        channel.port()),
                channel,
                cluster.getDuration("join-timeout"));
        closers.push(peers::close);
        Engine engine = new Engine(
                system,
                settings,
                peers.await(),
                node,
                new ConfinedDisk(new LocalDisk(settings.directIo()), Path.of(cluster.getString("folder"))),
                peers);
        if (endpoints != null) {
            endpoints.show(engine);
        }
        return engine;
    }

    private static ActorSystem<?> system(
            Config config,
            InetSocketAddress address,
            @Nullable InetSocketAddress managed,
            Security security,
            int node) {
        Config cluster = config.getConfig("h5collective.cluster");
        String job = cluster.getString("job");
        if (!job.matches("[\\w-]*")) {
            throw new H5Exception("a job's name has only letters, digits, - and _, unlike \"" + job + "\"");
        }
        String name = job.isEmpty() ? "h5collective" : "h5collective-" + job;
        Map<String, Object> values = new HashMap<>();
        security.akka().forEach((key, value) -> values.put("akka.remote.artery." + key, value));
        // Akka compares addresses as text, so a seed and its node must agree however the host was spelled.
        values.put("akka.remote.artery.canonical.hostname", literal(address));
        values.put("akka.remote.artery.canonical.port", address.getPort());
        values.put("akka.cluster.roles", node == 0 ? List.of("coordinator") : List.of());
        values.put(
                "akka.cluster.seed-nodes",
                seeds(cluster).stream()
                        .map(seed -> seed(name, seed, cluster.getDuration("join-timeout")))
                        .toList());
        if (managed != null) {
            values.put(
                    "akka.management.http.hostname",
                    literal(managed.getAddress().isAnyLocalAddress() ? address : managed));
            values.put("akka.management.http.port", managed.getPort());
            values.put(
                    "akka.management.cluster.bootstrap.contact-point-discovery.required-contact-point-nr",
                    cluster.getInt("nodes"));
        }
        if (!cluster.getBoolean("bootstrap")) {
            values.put("akka.management.http.routes.cluster-bootstrap", "");
        }
        try {
            return Launch.system(
                    name, config, ConfigFactory.parseMap(values).withFallback(cluster.getConfig("system")));
        } catch (RemoteTransportException e) {
            throw new H5Exception(
                    "cannot listen on " + address.getHostString() + ":" + address.getPort()
                            + "; the port is in use, or the address is not this host's",
                    e);
        }
    }

    /** A system property can only be text, so that stands for a list with commas. */
    private static List<String> seeds(Config cluster) {
        if (cluster.getValue("seeds").valueType() != ConfigValueType.STRING) {
            return cluster.getStringList("seeds");
        }
        String text = cluster.getString("seeds").strip();
        return text.startsWith("[\"")
                ? ConfigFactory.parseString("seeds = " + text).getStringList("seeds")
                : Arrays.stream(text.split(",", -1))
                        .map(String::strip)
                        .filter(seed -> !seed.isEmpty())
                        .toList();
    }

    /** A seed that starts later, as a pod may, has no name yet, so that is waited for. */
    private static String seed(String system, String seed, Duration patience) {
        int colon = seed.lastIndexOf(':');
        if (!seed.substring(colon + 1).matches("\\d{1,5}") || colon < 1) {
            throw new H5Exception("a seed is HOST:PORT, not \"" + seed + "\"");
        }
        InetSocketAddress address =
                new InetSocketAddress(seed.substring(0, colon), Integer.parseInt(seed.substring(colon + 1)));
        for (Instant end = Instant.now().plus(patience);
                address.isUnresolved() && Instant.now().isBefore(end); ) {
            LoggerFactory.getLogger(ClusterLaunch.class)
                    .warn("waiting for the name of the seed {} to be known", Names.printable(seed));
            LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(5));
            address = new InetSocketAddress(address.getHostString(), address.getPort());
        }
        if (address.isUnresolved()) {
            throw new H5Exception("the host name of the seed " + seed + " is unknown");
        }
        return "akka://" + system + "@" + literal(address) + ":" + address.getPort();
    }

    private static String literal(InetSocketAddress address) {
        String text = address.getAddress().getHostAddress();
        return text.contains(":") ? "[" + text + "]" : text;
    }
}
