package org.h5collective.internal.cli;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.ConfigFactory;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.h5collective.Job;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options of all commands that start a job. */
final class JobOptions {
    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    @Option(names = "--aggregators", paramLabel = "N", description = "Aggregators on each node (default: two per core).")
    private @Nullable Integer aggregators;

    Job start(int ranks) {
        Map<String, Object> values = new HashMap<>();
        if (aggregators != null) { values.put("h5collective.aggregators", atLeast(1, aggregators, "--aggregators")); }
        return Job.local(ranks, ConfigFactory.parseMap(values).withFallback(ConfigFactory.systemProperties()).withFallback(ConfigFactory.parseFile(Path.of(System.getProperty("h5collective-conf", "conf"), "application.conf").toFile())));
    }

    int atLeast(int lowest, int value, String option) {
        if (value < lowest) { throw usage(option + " must be at least " + lowest + ", not " + value); }
        return value;
    }

    ParameterException usage(String mistake) { return new ParameterException(requireNonNull(command).commandLine(), mistake); }

    PrintWriter out() { return requireNonNull(command).commandLine().getOut(); }

    PrintWriter err() { return requireNonNull(command).commandLine().getErr(); }
}
