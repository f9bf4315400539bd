package org.h5collective.internal.launch;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlurmTest {
    private static Config task(String hosts) {
        return Slurm.settings(Map.of(
                        "SLURM_STEP_NODELIST",
                        hosts,
                        "SLURM_PROCID",
                        "5",
                        "SLURM_LOCALID",
                        "1",
                        "SLURM_STEP_NUM_TASKS",
                        "8",
                        "SLURMD_NODENAME",
                        "own",
                        "SLURM_JOB_ID",
                        "42"))
                .getConfig("h5collective.cluster");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"n[007-012,020],gpu1|n007", "a,b[1-2]|a", "r[1-2]n[03,05]|r1n03"})
    void theFirstHostOfTheStepIsTheSeed(String hosts, String first) {
        Config task = task(hosts);
        assertThat(task.getStringList("seeds")).containsExactly(first + ":" + (task.getInt("port") - 1));
        assertThat(List.of(task.getInt("node"), task.getInt("nodes"), task.getString("host")))
                .isEqualTo(List.of(5, 8, "own"));
    }

    @Test
    void aBatchScriptIsNoTask() {
        assertThat(Slurm.settings(Map.of("SLURM_PROCID", "0", "SLURM_NTASKS", "8"))
                        .isEmpty())
                .isTrue();
    }
}
