package org.h5collective.internal.cli;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that stand for settings of any node. */
final class EngineOptions {
    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    @Option(
            names = "--aggregators",
            paramLabel = "N",
            description = "Aggregators on each node (default: two per core).")
    private @Nullable Integer aggregators;

    @Option(names = "--management-port", paramLabel = "PORT", description = "Serve the live page, /files and /metrics.")
    private @Nullable Integer managementPort;

    @Option(names = "--tls", paramLabel = "FILE.p12", description = "The key store for mutual TLS.")
    private @Nullable Path keyStore;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "Settings that go before those of conf/application.conf.")
    private @Nullable Path file;

    /** The options and their file. */
    Config given() {
        if (aggregators != null && aggregators < 0) {
            throw new ParameterException(requireNonNull(command).commandLine(), "--aggregators cannot be negative");
        }
        Map<String, @Nullable Object> values = new HashMap<>();
        values.put("aggregators", aggregators);
        values.put("management.port", managementPort);
        values.put("tls.key-store", keyStore);
        return section(values).withFallback(file == null ? ConfigFactory.empty() : parse(file));
    }

    /** Those, after any that go first, and before system properties and the installation's file. */
    Config settings(Config first) {
        Path installed = Path.of(System.getProperty("h5collective-conf", "conf"), "application.conf");
        return first.withFallback(given())
                .withFallback(ConfigFactory.systemProperties())
                .withFallback(Files.exists(installed) ? parse(installed) : ConfigFactory.empty());
    }

    /** The {@code h5collective} section with the values that are not null. */
    static Config section(Map<String, @Nullable Object> values) {
        Map<String, Object> given = new HashMap<>();
        values.forEach((key, value) -> {
            if (value != null) {
                given.put("h5collective." + key, value instanceof Path ? value.toString() : value);
            }
        });
        return ConfigFactory.parseMap(given, "the command line");
    }

    private static Config parse(Path path) {
        try {
            return ConfigFactory.parseFile(
                    path.toFile(), ConfigParseOptions.defaults().setAllowMissing(false));
        } catch (ConfigException e) {
            throw new H5Exception("settings: " + e.getMessage(), e);
        }
    }
}
