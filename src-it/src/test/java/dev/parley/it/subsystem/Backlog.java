package dev.parley.it.subsystem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.it.server.Http;
import dev.parley.it.server.Installation;
import dev.parley.it.server.Management;
import dev.parley.it.server.WildFly;
import dev.parley.it.subsystem.backlog.BacklogServlet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** The messages that wait in a server: the application that sends and receives them, and the script that moves them. */
record Backlog(WildFly server) {
    static WebArchive application() {
        return ShrinkWrap.create(WebArchive.class, "backlog.war").addPackage(BacklogServlet.class.getPackage());
    }

    List<String> call(String path) {
        return Http.body(server.http().get("/backlog/" + path)).lines().toList();
    }

    /** Empties the queue. Names each run of consecutive numbers by its ends, so that a failure is short. */
    List<String> receiveRuns(String queue) {
        List<String> texts = call("receive/" + queue);
        List<String> runs = new ArrayList<>();
        int start = 0;
        for (int i = 1; i <= texts.size(); i++) {
            String last = texts.get(i - 1);
            if (i == texts.size()
                    || !last.matches("\\d+")
                    || !texts.get(i).equals(String.valueOf(Integer.parseInt(last) + 1))) {
                runs.add(texts.get(start) + " to " + last);
                start = i;
            }
        }
        return runs;
    }

    String move(String... options) {
        int offset = server.http().uri("/").getPort() - 8080;
        return Installation.run(
                server,
                "move",
                Stream.concat(Stream.of("-Djboss.socket.binding.port-offset=" + offset), Stream.of(options))
                        .toArray(String[]::new));
    }

    /** Runs the script, and ends it as {@code kill -9} does while a batch is in the transaction log. */
    void killMove(String... options) {
        CompletableFuture<String> script = CompletableFuture.supplyAsync(() -> move(options));
        ProcessHandle jvm = await().atMost(WildFly.PATIENCE)
                .until(
                        () -> ProcessHandle.current()
                                .children()
                                .filter(child ->
                                        child.info().commandLine().orElse("").contains("parley-move.cli"))
                                .findAny(),
                        Optional::isPresent)
                .orElseThrow();
        try {
            new TransactionLog(server).awaitBatches();
        } finally {
            jvm.destroyForcibly();
        }
        assertThat(script)
                .failsWithin(WildFly.PATIENCE)
                .withThrowableThat()
                .withCauseInstanceOf(Management.Refused.class)
                .withMessageContaining("Moving Artemis's")
                .withMessageNotContaining("Moved ");
    }
}
