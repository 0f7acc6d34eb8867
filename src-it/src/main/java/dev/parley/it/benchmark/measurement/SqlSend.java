package dev.parley.it.benchmark.measurement;

import dev.parley.it.benchmark.rounds.Plan;
import dev.parley.it.server.Build;
import jakarta.json.Json;
import jakarta.json.JsonObject;
import jakarta.json.JsonReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs {@link SqlSendRounds} in a JVM of its own, and returns their rows. */
public final class SqlSend {
    private SqlSend() {}

    public static List<JsonObject> measure(Plan plan) {
        try {
            Path directory = Files.createTempDirectory(Build.target(), "sql-send");
            Path rows = directory.resolve("rows.json");
            int status = BrokerJvm.run(
                    directory,
                    List.of("-Xms1g", "-Xmx1g"),
                    SqlSendRounds.class,
                    rows.toString(),
                    String.valueOf(plan.rounds()),
                    String.valueOf(plan.roundSeconds()),
                    String.valueOf(plan.warmUpSeconds()));
            if (status != 0) {
                throw new IllegalStateException(
                        "The rounds' JVM ended with status " + status + ". Its output is above.");
            }
            try (JsonReader reader = Json.createReader(Files.newBufferedReader(rows))) {
                return reader.readArray().getValuesAs(JsonObject.class);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while the rounds ran", e);
        }
    }
}
