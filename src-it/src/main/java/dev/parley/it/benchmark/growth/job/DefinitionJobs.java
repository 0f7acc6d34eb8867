package dev.parley.it.benchmark.growth.job;

import dev.parley.BrokerSession;
import dev.parley.it.benchmark.growth.Job;
import dev.parley.it.benchmark.growth.Trial;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Applying, exporting and dropping definitions. */
final class DefinitionJobs {
    static final List<Job> ALL = List.of(
            new Job("definitions", 500, DefinitionJobs::definitions),
            new Job("create-and-drop", 60, DefinitionJobs::cycles),
            new Job("priorities", 200, DefinitionJobs::priorities));

    private DefinitionJobs() {}

    /** A script for the queues and services "s0", "s1" and so on. */
    static String services(int count) {
        return IntStream.range(0, count)
                .mapToObj(number -> Backlogs.service("s" + number))
                .collect(Collectors.joining());
    }

    private static void definitions(Trial trial) throws Exception {
        Path script = Files.writeString(trial.file("parley.sql"), services(trial.size()));
        String last = "s" + (trial.size() - 1);
        trial.linear("Applying queues and services", () -> trial.parley().applyDefinitions(script));
        trial.linear("Applying them again", () -> trial.parley().applyDefinitions(script));
        trial.linear("Exporting them", () -> Checks.contains(CommandLine.run(trial, "export"), last));
        trial.linear("Diagnosing them", () -> Checks.contains(CommandLine.run(trial, "diagnose"), "No findings"));
        trial.stop();
        trial.linear("Starting with them", () -> {
            trial.start();
            Backlogs.checkDepth(trial, last, 0);
        });
        Backlogs.define(trial);
        try (BrokerSession session = trial.parley().createSession()) {
            trial.flatSteps("A new dialog's message beside them", number -> BacklogJobs.passOnNewDialog(session));
        }
    }

    private static void cycles(Trial trial) throws Exception {
        int before = trial.parley().views().catalog().queues().size();
        Trial.Step cycle = number -> {
            trial.parley().execute(Backlogs.service("tenant" + number));
            trial.parley().execute("DROP SERVICE tenant%1$d; DROP QUEUE tenant%1$d".formatted(number));
        };
        trial.linear("Creating and dropping a queue and its service, many times", () -> {
            for (int number = 0; number < trial.size(); number++) {
                cycle.run(number);
            }
        });
        trial.flatSteps("Doing so once more", cycle);
        Checks.count("queues", before, trial.parley().views().catalog().queues().size());
    }

    private static void priorities(Trial trial) throws Exception {
        Backlogs.define(trial);
        trial.parley()
                .execute(IntStream.range(0, trial.size())
                        .mapToObj(
                                "CREATE BROKER PRIORITY p%1$d FOR CONVERSATION SET (REMOTE_SERVICE_NAME = 'far%1$d');"
                                        ::formatted)
                        .collect(Collectors.joining()));
        try (BrokerSession session = trial.parley().createSession()) {
            trial.flatSteps("A new dialog's message beside priorities", number -> BacklogJobs.passOnNewDialog(session));
        }
    }
}
