package org.h5collective.internal.launch;

import akka.actor.typed.ActorSystem;
import akka.actor.typed.javadsl.Behaviors;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.h5collective.internal.format.io.Disk;
import org.h5collective.internal.format.io.LocalDisk;
import org.h5collective.internal.node.Engine;
import org.h5collective.internal.node.Peers;
import org.h5collective.internal.protocol.Settings;
import org.h5collective.internal.protocol.Topology;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Starts nodes. */
public final class Launch {
    private static final long STOP_SECONDS = 10;

    private Launch() {}

    /**
     * Starts the only node of a job.
     *
     * @param host an actor system to run in, or null for one of the job's own
     * @param disk null for the real one
     */
    public static Engine local(int ranks, Config given, @Nullable ActorSystem<?> host, @Nullable Disk disk) {
        Config config = complete(given, ConfigFactory.empty());
        if (!config.getString("h5collective.management.port").equals("off")) {
            // The endpoints are those of a cluster, here of one node, which may write wherever its user may.
            return ClusterLaunch.start(ConfigFactory.parseMap(Map.of(
                            "node",
                            0,
                            "nodes",
                            1,
                            "ranks",
                            ranks,
                            "job-ranks",
                            ranks,
                            "host",
                            "127.0.0.1",
                            "port",
                            0,
                            "seeds",
                            List.of(),
                            "bootstrap",
                            false,
                            "job",
                            UUID.randomUUID().toString(),
                            "folder",
                            "/"))
                    .atPath("h5collective.cluster")
                    .withFallback(config));
        }
        Settings settings = checked(() -> Settings.of(config.getConfig("h5collective")));
        Topology topology =
                new Topology(List.of(Topology.Host.of(0, "local", Engine.checkedRanks(ranks), settings.aggregators())));
        ActorSystem<?> system = host != null ? host : system("h5collective", config, ConfigFactory.empty());
        Engine engine = new Engine(
                system, settings, topology, 0, disk != null ? disk : new LocalDisk(settings.directIo()), Peers.NONE);
        if (host == null) {
            engine.onClose(() -> stop(system));
        }
        return engine;
    }

    public static Engine cluster(Config given) {
        return ClusterLaunch.start(complete(given, Slurm.settings(System.getenv())));
    }

    /** A key that does not exist is refused, so that a misspelt setting is never silently ignored. */
    private static Config complete(Config given, Config environment) {
        ClassLoader loader = Launch.class.getClassLoader();
        Config defaults = ConfigFactory.defaultReference(loader);
        // The defaults include the system properties, which may be misspelt too.
        Config known = ConfigFactory.defaultReferenceUnresolved(loader)
                .withOnlyPath("h5collective")
                .resolve();
        Config config = checked(() -> given.withFallback(ConfigFactory.defaultOverrides(loader))
                .withFallback(ConfigFactory.defaultApplication(loader))
                .withFallback(environment)
                .withFallback(defaults)
                .resolve());
        checked(() -> config.getConfig("h5collective"))
                .withoutPath("system")
                .withoutPath("dispatchers")
                .withoutPath("cluster.system")
                .withoutPath("cluster.seeds")
                .entrySet()
                .forEach(entry -> {
                    if (!known.hasPath("h5collective." + entry.getKey())) {
                        throw new H5Exception(
                                "settings: " + entry.getValue().origin().description()
                                        + ": there is no setting h5collective." + entry.getKey());
                    }
                });
        return config;
    }

    /** A system that takes nothing from the application's own {@code akka} settings. */
    static ActorSystem<?> system(String name, Config config, Config extra) {
        // SLF4J complains if several of Akka's threads are the first to use it.
        LoggerFactory.getILoggerFactory();
        return ActorSystem.create(
                Behaviors.empty(),
                name,
                config.getConfig("h5collective.system")
                        .withFallback(extra)
                        .withFallback(config.withOnlyPath("h5collective"))
                        .withFallback(ConfigFactory.defaultReference(Launch.class.getClassLoader())));
    }

    static void stop(ActorSystem<?> system) {
        system.terminate();
        system.getWhenTerminated()
                .toCompletableFuture()
                .completeOnTimeout(akka.Done.done(), STOP_SECONDS, TimeUnit.SECONDS)
                .join();
    }

    private static <T> T checked(Supplier<T> reading) {
        try {
            return reading.get();
        } catch (ConfigException e) {
            throw new H5Exception("settings: " + e.getMessage(), e);
        }
    }
}
