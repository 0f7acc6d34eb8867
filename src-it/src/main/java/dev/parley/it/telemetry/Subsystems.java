package dev.parley.it.telemetry;

import dev.parley.it.server.Build;
import dev.parley.it.server.WildFly;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.regex.Pattern;

/** Adds WildFly's subsystems for health, Micrometer and OpenTelemetry, with the commands of the manual. */
public final class Subsystems {
    private static final Pattern COMMANDS = Pattern.compile("```cli\n(.*?)```", Pattern.DOTALL);

    private Subsystems() {}

    /** The server must be running. From its next start it exports to the collector, and sooner than the manual has it. */
    public static void add(WildFly server, Collector collector) {
        server.cli(commandsOfManual()
                .replace("$COLLECTOR", collector.address().toString())
                .replace("step=60", "step=2")
                .replace("batch-delay=5000", "batch-delay=100"));
    }

    private static String commandsOfManual() {
        try {
            String page = Files.readString(Build.checkout().resolve("docs/operations/monitoring.md"));
            return COMMANDS.matcher(page).results().findFirst().orElseThrow().group(1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
