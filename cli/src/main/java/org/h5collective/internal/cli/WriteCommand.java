package org.h5collective.internal.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.h5collective.internal.format.source.DecodedChunks;
import org.h5collective.internal.jobfile.JobFile;
import org.h5collective.model.Access;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "write", description = "Runs a job file: each step is one collective and one commit.")
final class WriteCommand implements Callable<Integer> {
    @Parameters(paramLabel = "JOB.json", description = "What each rank writes.")
    private Path jobFile = Path.of("");

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "OUT.h5",
            description = "The file to write.")
    private Path output = Path.of("");

    @Option(names = "--force", description = "Replace the file, with the first commit.")
    private boolean force;

    @Option(names = "--update", description = "Go on from the file's last commit.")
    private boolean update;

    @Mixin
    private JobOptions options = new JobOptions();

    @Override
    public Integer call() throws IOException {
        if (force && update) {
            throw options.usage("--force and --update exclude each other");
        }
        try (DecodedChunks decoded = new DecodedChunks()) {
            JobFile plan = JobFile.read(jobFile, output, decoded);
            options.run(plan.ranks(), output, job -> {
                long start = System.nanoTime();
                JobOptions.open(
                        job,
                        output,
                        update ? Access.UPDATE : force ? Access.REPLACE : Access.CREATE,
                        "replace it (--force) or update it (--update)",
                        plan::perform);
                options.summarize(job, output, start);
            });
        }
        return 0;
    }
}
