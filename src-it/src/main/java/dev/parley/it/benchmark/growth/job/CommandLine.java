package dev.parley.it.benchmark.growth.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.admin.command.Commands;
import dev.parley.admin.terminal.Terminal;
import dev.parley.it.benchmark.growth.Trial;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs the commands of {@code parley-cli} in this JVM. */
final class CommandLine {
    private CommandLine() {}

    /** Runs a command on the trial's store, and returns what it prints. It must succeed. */
    static String run(Trial trial, String... words) {
        return run(trial.settings(), "", words);
    }

    static String script(Trial trial, String script) {
        return run(trial.settings(), script, "run", "-");
    }

    static String run(Map<String, String> store, String input, String... words) {
        List<String> arguments = new ArrayList<>(List.of(words));
        store.forEach((name, value) -> arguments.add("--" + name + "=" + value));
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(new ByteArrayInputStream(input.getBytes(UTF_8)), output, output, false);
        if (Commands.execute(terminal, arguments.toArray(String[]::new)) != 0) {
            throw new IllegalStateException(words[0] + " has failed: " + output.toString(UTF_8));
        }
        return output.toString(UTF_8);
    }
}
