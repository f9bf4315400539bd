package org.h5collective.internal.launch;

import akka.actor.typed.ActorSystem;
import akka.actor.typed.javadsl.Behaviors;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import java.util.List;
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

/** Starts nodes. */
public final class Launch {
    private static final long STOP_SECONDS = 10;

    private Launch() {}

    /**
     * @param host an actor system to run in, or null for one of the job's own
     * @param disk null for the real one
     */
    public static Engine local(int ranks, Config given, @Nullable ActorSystem<?> host, @Nullable Disk disk) {
        Config config = complete(given);
        Settings settings = checked(() -> Settings.of(config.getConfig("h5collective")));
        Topology topology = new Topology(List.of(Topology.Host.of(0, "local", ranksOfNode(ranks), settings.aggregators())));
        ActorSystem<?> system = host != null ? host : system(config, ConfigFactory.empty());
        Engine engine = new Engine(system, settings, topology, 0, disk != null ? disk : new LocalDisk(settings.directIo()), Peers.NONE);
        if (host == null) { engine.onClose(() -> stop(system)); }
        return engine;
    }

    public static Engine cluster(Config given) { throw new UnsupportedOperationException(); }

    private static int ranksOfNode(int ranks) {
        if (ranks > Engine.MAX_RANKS) { throw new H5Exception("a JVM hosts at most " + Engine.MAX_RANKS + " ranks, not " + ranks + "; use more nodes"); }
        return ranks;
    }

    private static Config complete(Config given) { return checked(() -> given.withFallback(ConfigFactory.load(Launch.class.getClassLoader())).resolve()); }

    /** A system that takes nothing from the application's own {@code akka} settings. */
    private static ActorSystem<?> system(Config config, Config extra) {
        return ActorSystem.create(Behaviors.empty(), "h5collective", config.getConfig("h5collective.system").withFallback(extra).withFallback(config.withOnlyPath("h5collective"))
                .withFallback(ConfigFactory.defaultReference(Launch.class.getClassLoader())));
    }

    private static void stop(ActorSystem<?> system) {
        system.terminate();
        system.getWhenTerminated().toCompletableFuture().completeOnTimeout(akka.Done.done(), STOP_SECONDS, TimeUnit.SECONDS).join();
    }

    private static <T> T checked(Supplier<T> reading) {
        try {
            return reading.get();
        } catch (ConfigException e) {
            throw new H5Exception("settings: " + e.getMessage(), e);
        }
    }
}
