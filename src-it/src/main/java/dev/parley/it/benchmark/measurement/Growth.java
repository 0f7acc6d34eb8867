package dev.parley.it.benchmark.measurement;

import dev.parley.it.benchmark.growth.GrowthRow;
import dev.parley.it.benchmark.growth.StoreKind;
import dev.parley.it.benchmark.growth.job.JobRunner;
import dev.parley.it.benchmark.rounds.Plan;
import dev.parley.it.server.Build;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Runs the jobs of {@link JobRunner} on each store in a JVM with a small heap, and prints their rows. */
public final class Growth {
    /** Names the comparison with Artemis in {@code -Djobs}. */
    private static final String BESIDE_ARTEMIS = "artemis";

    private static final List<String> JVM_OPTIONS = List.of(
            "-Xms256m",
            "-Xmx256m",
            "-XX:+UseSerialGC",
            // A full collection then leaves nothing that is dead.
            "-XX:MarkSweepDeadRatio=0",
            // The optimising compiler would make the larger trial faster than the smaller, and so hide growth.
            "-XX:TieredStopAtLevel=1");

    private Growth() {}

    public static List<JsonObject> measure(Plan plan, String names) {
        List<String> jobs = new ArrayList<>(List.of(names.split(",", -1)));
        boolean besideArtemis = jobs.remove(BESIDE_ARTEMIS) || names.isEmpty();
        List<JsonObject> report = new ArrayList<>();
        if (!jobs.isEmpty()) {
            System.out.printf("%n%s%n", GrowthRow.HEADING);
            List<GrowthRow> rows = Stream.of(StoreKind.values())
                    .flatMap(store -> run(store, String.join(",", jobs), "measure").stream())
                    .toList();
            System.out.printf(
                    "%n%d of %d rows keep the rule%n",
                    rows.stream().filter(GrowthRow::keepsRule).count(), rows.size());
            rows.forEach(row -> report.add(row.json()));
        }
        if (besideArtemis) {
            report.addAll(CorrelatedReplies.measure(plan));
        }
        return report;
    }

    /** Runs each job once at a small size, and returns a row for each that fails. */
    static List<GrowthRow> rehearse(StoreKind store, String jobs) {
        return run(store, jobs, "rehearse");
    }

    private static List<GrowthRow> run(StoreKind store, String jobs, String mode) {
        try {
            Path directory = Files.createTempDirectory(Build.target(), "growth-" + store.label());
            Path rows = Files.createFile(directory.resolve("rows.jsonl"));
            int status;
            do {
                status = BrokerJvm.run(
                        directory, JVM_OPTIONS, JobRunner.class, store.name(), rows.toString(), jobs, mode);
            } while (status == JobRunner.START_AGAIN);
            if (status != 0) {
                throw new IllegalStateException("The jobs' JVM ended with status " + status + ". Its output is above.");
            }
            return Files.readAllLines(rows).stream().map(GrowthRow::parse).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while the jobs ran", e);
        }
    }
}
