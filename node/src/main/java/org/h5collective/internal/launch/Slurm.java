package org.h5collective.internal.launch;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The settings that follow from being a task of {@code srun}. */
final class Slurm {
    private static final Pattern FIRST_OF_RANGE = Pattern.compile("\\[(\\d+)[^\\]]*]");
    private static final int FIRST_PORT = 20_000;
    private static final int PORTS_PER_STEP = 128;
    private static final int STEPS = 90;

    private Slurm() {}

    /** Nothing outside a step, as in the batch script itself. */
    static Config settings(Map<String, String> environment) {
        String hosts = environment.get("SLURM_STEP_NODELIST");
        if (hosts == null) {
            return ConfigFactory.empty();
        }
        String step =
                environment.getOrDefault("SLURM_JOB_ID", "0") + "-" + environment.getOrDefault("SLURM_STEP_ID", "0");
        int port = FIRST_PORT + Math.floorMod(step.hashCode(), STEPS) * PORTS_PER_STEP;
        boolean oneHost = environment.getOrDefault("SLURM_STEP_NUM_NODES", "").equals("1");
        String first = oneHost
                ? "127.0.0.1"
                : FIRST_OF_RANGE.matcher(hosts).replaceAll("$1").split(",", -1)[0];
        return ConfigFactory.parseMap(
                        Map.of(
                                "job",
                                step,
                                "node",
                                environment.getOrDefault("SLURM_PROCID", "0"),
                                "nodes",
                                environment.getOrDefault(
                                        "SLURM_STEP_NUM_TASKS", environment.getOrDefault("SLURM_NTASKS", "1")),
                                "host",
                                oneHost ? first : environment.getOrDefault("SLURMD_NODENAME", first),
                                "port",
                                port + Integer.parseInt(environment.getOrDefault("SLURM_LOCALID", "0")),
                                "seeds",
                                List.of(first + ":" + port)),
                        "Slurm's environment")
                .atPath("h5collective.cluster");
    }
}
