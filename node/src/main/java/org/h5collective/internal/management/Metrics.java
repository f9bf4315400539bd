package org.h5collective.internal.management;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import org.h5collective.internal.coordinator.Monitor;
import org.h5collective.internal.node.Engine;
import org.h5collective.model.Report;

/** A node's metrics. They read the engine's own counters when scraped, so a job pays nothing for them. */
final class Metrics {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Monitor monitor;

    Metrics(Engine engine, LongSupplier traffic) {
        this.monitor = engine.monitor();
        count("collectives", "Collectives and independent calls", monitor::collectives);
        count("commits", "Commits", monitor::commits);
        count("network.bytes", "Bytes through this node's data channel", traffic::getAsLong);
        count(
                "exchanged.bytes",
                "Values moved between ranks and aggregators",
                () -> monitor.written().bytes(),
                "direction",
                "write");
        count(
                "exchanged.bytes",
                "Values moved between ranks and aggregators",
                () -> monitor.read().bytes(),
                "direction",
                "read");
        count(
                "written.bytes",
                "Bytes written to files, after filters",
                () -> monitor.writing().storedBytes());
        Map<String, ToLongFunction<Report>> phases = Map.of(
                "wait",
                Report::waitNanos,
                "plan",
                Report::planNanos,
                "move",
                Report::moveNanos,
                "exchange",
                Report::exchangeNanos,
                "filter",
                Report::filterNanos,
                "io",
                Report::ioNanos);
        phases.forEach((phase, nanos) -> count(
                "phase.seconds",
                "Time in each phase",
                () -> nanos.applyAsLong(monitor.written().plus(monitor.read())) / 1e9,
                "phase",
                phase));
        count("phase.seconds", "Time in each phase", () -> monitor.commitNanos() / 1e9, "phase", "commit");
        Gauge.builder(
                        "h5collective.compression.ratio",
                        () -> (double) monitor.writing().bytesIntoFilters()
                                / Math.max(1, monitor.writing().bytesFromFilters()))
                .description("The size of chunks before their filters over that after; 0 while there were none")
                .register(registry);
        Gauge.builder("h5collective.progress", monitor::progress)
                .description("The part of the latest collective that is done")
                .register(registry);
        Gauge.builder("h5collective.buffer.bytes", engine::bufferBytes)
                .description("Exchange buffers in use on this node")
                .register(registry);
    }

    String scrape() {
        return registry.scrape();
    }

    private void count(String name, String description, DoubleSupplier value, String... tags) {
        FunctionCounter.builder("h5collective." + name, monitor, unused -> value.getAsDouble())
                .description(description)
                .tags(tags)
                .register(registry);
    }
}
