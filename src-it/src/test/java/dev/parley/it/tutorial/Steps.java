package dev.parley.it.tutorial;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.it.server.Http;
import dev.parley.it.server.WildFly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** What both tests of the tutorial do. */
public final class Steps {
    private static final String CURL = "$ curl -X POST http://127.0.0.1:8080";
    private static final int MOST_MINUTES = 20;

    private Steps() {}

    /** Runs a command that must succeed, and returns what it printed. */
    public static String run(ProcessBuilder command, Path directory) throws IOException, InterruptedException {
        Path log = Files.createTempFile(directory, "output", ".log");
        Process process = command.directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            boolean succeeded = process.waitFor(MOST_MINUTES, TimeUnit.MINUTES) && process.exitValue() == 0;
            String output = Files.readString(log);
            assertThat(succeeded)
                    .as("%s succeeds:%n%s", command.command(), output)
                    .isTrue();
            return output;
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }

    /** Boots the server, makes the page's requests, and expects the answers that it shows. */
    static void placeOrders(Page tutorial, WildFly server) {
        String shown = tutorial.blocks("console").get(0);
        StringBuilder seen = new StringBuilder();
        try (server) {
            server.configuration(tutorial.all("standalone[.]sh -c (\\S+)").get(0))
                    .start();
            shown.lines()
                    .filter(line -> line.startsWith(CURL))
                    .forEach(line -> seen.append(line)
                            .append('\n')
                            .append(Http.body(server.http().post(line.substring(CURL.length()), ""))));

            assertThat(seen.toString()).isNotEmpty().isEqualTo(shown);
            assertThat(server.log()).doesNotContain(" ERROR ");
        }
    }
}
