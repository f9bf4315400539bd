package org.h5collective;

import akka.actor.typed.ActorSystem;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.net.URI;
import java.util.Optional;
import org.h5collective.internal.launch.Launch;
import org.h5collective.internal.node.Engine;
import org.h5collective.model.Report;
import org.h5collective.rank.RankCode;

/**
 * Ranks that write and read HDF5 files together, in one JVM or across several.
 *
 * <pre>{@code
 * try (Job job = Job.local(4)) {
 *     job.run(rank -> rank.create(Path.of("run.h5"), file -> file.append("/x", values(rank.number()))));
 * }
 * }</pre>
 */
public final class Job implements AutoCloseable {
    private final Engine engine;

    Job(Engine engine) {
        this.engine = engine;
    }

    /** A job of some ranks in this JVM, with the settings of {@code application.conf}. */
    public static Job local(int ranks) {
        return local(ranks, ConfigFactory.empty());
    }

    /** A job in this JVM. The settings go before those of {@code application.conf}. */
    public static Job local(int ranks, Config settings) {
        return new Job(Launch.local(ranks, settings, null, null));
    }

    /** A job inside an application's own actor system, which it leaves running. */
    public static Job local(int ranks, ActorSystem<?> system) {
        return new Job(Launch.local(ranks, system.settings().config(), system, null));
    }

    /** This JVM's node of a cluster, as {@code h5collective.cluster} describes it. It waits for all other nodes. */
    public static Job join(Config settings) {
        return new Job(Launch.cluster(settings));
    }

    /** Runs code on some ranks in this JVM and ends the job: the one line that a test needs. */
    public static void runLocal(int ranks, RankCode code) {
        try (Job job = local(ranks)) {
            job.run(code);
        }
    }

    /**
     * Runs the code on a thread for each rank of this node, and waits for all ranks of the job. Every node makes the
     * same number of runs.
     *
     * @throws org.h5collective.model.H5Exception with the first failure of any rank, on every node
     */
    public void run(RankCode code) {
        engine.run(code);
    }

    /** Does I/O for the other nodes until they have left. For a node without ranks, in place of {@link #run}. */
    public void serve() {
        engine.serve();
    }

    /** How many ranks the whole job has. */
    public int ranks() {
        return engine.topology().ranks();
    }

    /** The number of this node; 0 in one JVM. */
    public int node() {
        return engine.node();
    }

    /** The sums over all collectives that have written. Only node 0 counts them. */
    public Report written() {
        return engine.monitor().written();
    }

    /** How much of the latest collective is done, from 0 to 1. Only node 0 knows. */
    public double progress() {
        return engine.monitor().progress();
    }

    /** Where this node serves its HTTP endpoints, if it was asked to. */
    public Optional<URI> management() {
        return engine.management();
    }

    @Override
    public void close() {
        engine.close();
    }
}
