package dev.parley.it.subsystem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.it.server.Http;
import dev.parley.it.server.Installation;
import dev.parley.it.server.Management;
import dev.parley.it.server.WildFly;
import dev.parley.it.subsystem.backlog.BacklogServlet;
import dev.parley.it.subsystem.backlog.Subscriber;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The messages that wait in a stock Artemis reach Parley whole, once and in order. */
class MoveIT {
    private final WildFly server = Installation.server("move");
    private final Configuration full = new Configuration(server, "standalone-full.xml");
    private final Path defined = server.directory().resolve("deployments/defined-jms.xml");

    @BeforeEach
    void startOnArtemis() throws IOException {
        full.insertBefore("<http-connector name=\"http-connector\"", """
                <address-setting name="jms.queue.Paged" max-size-bytes="50000" page-size-bytes="20000"/>
                """);
        full.insertBefore("<jms-queue name=\"ExpiryQueue\"", """
                <jms-queue name="Kinds" entries="queue/Kinds"/>
                <jms-queue name="Sizes" entries="queue/Sizes"/>
                <jms-queue name="Later" entries="queue/Later"/>
                <jms-queue name="Paged" entries="queue/Paged"/>
                <jms-queue name="Many" entries="queue/Many"/>
                <jms-topic name="News" entries="topic/News"/>
                """);
        full.insertBefore("<security-setting name=\"#\">", """
                <queue name="audit.of.news" address="jms.topic.News"/>
                """);
        Files.writeString(
                full.file(),
                full.text().replace("<server name=\"default\">", "<server name=\"default\" id-cache-size=\"1\">"));
        Files.writeString(defined, """
                <messaging-deployment xmlns="urn:jboss:messaging-activemq-deployment:1.0">
                  <server><jms-destinations>
                    <jms-queue name="Defined"><entry name="queue/Defined"/><durable>true</durable></jms-queue>
                  </jms-destinations></server>
                </messaging-deployment>
                """);
        server.copyIn(ShrinkWrap.create(WebArchive.class, "backlog.war").addPackage(BacklogServlet.class.getPackage()))
                .start();
    }

    @AfterEach
    void close() {
        server.close();
    }

    @Test
    void theScriptMovesEveryMessageWholeAndKeepsWhatParleyRefuses() throws IOException {
        String due = call("fill/").get(0);
        call("numbers/Paged,1200");
        Stream.of(Subscriber.values()).forEach(subscriber -> call("subscribe/" + subscriber));
        call("publish/old");
        List<String> kinds = call("describe/Kinds");
        assertThat(kinds).hasSize(12);
        server.stop();
        Files.delete(defined);
        assertThat(Installation.run(server, "install")).contains("bin/parley-move.cli");

        assertThatThrownBy(() -> move("-Dparley.maxBodySize=500000"))
                .isInstanceOf(Management.Refused.class)
                .hasMessageContainingAll(
                        "2 messages remain in Artemis",
                        "Queue 'Sizes' keeps 2 in Artemis: Parley cannot take the message ID:",
                        "maxBodySize",
                        "Queue 'Paged': all 1200 moved");
        assertThat(full.text()).contains("parley-move");
        assertThat(move()).contains("Moved 2 messages", "Artemis is empty").doesNotContain("Subscription", "keeps");
        assertThat(full.text()).doesNotContain("parley-move");
        assertThat(server.directory().resolve("data/activemq/journal")).isNotEmptyDirectory();
        assertThat(Files.readString(server.directory().resolve("log/server.log")))
                .containsOnlyOnce(BacklogServlet.STARTED)
                .doesNotContain("will be lost");

        server.start();
        assertThat(call("describe/Kinds")).isEqualTo(kinds);
        assertThat(call("select/" + kinds.get(0).split(" ", -1)[0])).containsExactly("Grüße");
        assertThat(call("receive/Sizes")).containsExactly("before", "large", "after");
        assertThat(call("receive/Paged")).isEqualTo(numbers(1200));
        for (String queue : List.of("DLQ", "ExpiryQueue", "Defined")) {
            assertThat(call("receive/" + queue)).containsExactly("for " + queue);
        }
        assertSubscriptionsGoOn();
        assertThat(call("await/Later"))
                .isEqualTo(numbers(5).stream()
                        .map(n -> "later " + n + " due " + due)
                        .toList());
        assertThat(call("receive/Later")).isEmpty();
        server.kill();

        assertThat(move()).contains("There is nothing to move");
        Installation.run(server, "uninstall");
        assertThat(full.text()).contains("<jms-queue name=\"Kinds\"").doesNotContain("parley");
    }

    @Test
    @Tag("stress")
    void bootsThatAreKilledMoveEachMessageOnceAndBeforeTheApplicationSends() throws IOException {
        int many = Integer.getInteger("move.messages", 20_000);
        call("numbers/Many," + many);
        call("numbers/Paged,1200");
        call("publish/old");
        assertThatThrownBy(() -> call("crash/")).isInstanceOf(UncheckedIOException.class);
        server.awaitExit();
        Files.delete(defined);
        Installation.run(server, "install");

        server.fastRecovery().property(BacklogServlet.SEND_AT_START, "Many");
        for (int kill = 0; kill < 4; kill++) {
            killWithinBatch(kill % 2 == 0);
        }
        server.start();

        assertThat(server.log()).contains("Artemis is empty");
        assertThat(call("receive/Kinds")).containsExactly("decided");
        // WildFly deletes a core queue when it stops in good order, so only a crash leaves one.
        assertThat(call("receive/audit.of.news")).containsExactly("old urgent", "old plain");
        assertThat(call("receive/Paged")).isEqualTo(numbers(1200));
        assertThat(runs(call("receive/Many"))).containsExactly("0 to " + (many - 1), "new to new");
    }

    @Test
    @Tag("stress")
    void anUninstallBeforeTheMoveGivesArtemisItsMessagesBack() {
        call("numbers/Paged,1200");
        server.stop();
        Installation.run(server, "install");
        Installation.run(server, "uninstall");

        server.start();
        assertThat(full.text()).doesNotContain("parley");
        assertThat(call("describe/Paged")).hasSize(1200);
    }

    private void assertSubscriptionsGoOn() {
        call("publish/new");
        List<String> all = List.of("old urgent", "new urgent", "old plain", "new plain");
        assertThat(call("subscribe/UNSHARED")).isEqualTo(all);
        assertThat(call("subscribe/SHARED_WITH_CLIENT_ID")).isEqualTo(all);
        assertThat(call("subscribe/NO_LOCAL")).containsExactly("old plain", "new plain");
        assertThat(call("subscribe/SHARED")).containsExactly("old urgent", "new urgent");
        assertThat(call("subscribe/EMPTY")).containsExactly("new urgent", "new plain");
    }

    /** Kills the server while a batch is in the transaction log, or just after one has left it. */
    private void killWithinBatch(boolean logged) {
        int from = server.log().length();
        server.launch();
        await().atMost(WildFly.PATIENCE)
                .until(() -> server.log().substring(from).contains("Moving Artemis's"));
        for (int batch = 0; batch < 3; batch++) {
            awaitNewLogEntry();
        }
        if (!logged) {
            List<Path> entries = logEntries();
            await().pollInterval(Duration.ofMillis(1)).until(() -> !logEntries().equals(entries));
        }
        server.kill();
    }

    private void awaitNewLogEntry() {
        List<Path> known = logEntries();
        await().atMost(WildFly.PATIENCE)
                .pollInterval(Duration.ofMillis(1))
                .until(() -> !known.containsAll(logEntries()));
    }

    private List<Path> logEntries() {
        Path log = server.directory()
                .resolve("data/tx-object-store/ShadowNoFileLockStore/defaultStore")
                .resolve("StateManager/BasicAction/TwoPhaseCoordinator/AtomicAction");
        try (Stream<Path> entries = Files.list(log)) {
            return entries.toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String move(String... options) {
        int offset = server.http().uri("/").getPort() - 8080;
        return Installation.run(
                server,
                "move",
                Stream.concat(Stream.of("-Djboss.socket.binding.port-offset=" + offset), Stream.of(options))
                        .toArray(String[]::new));
    }

    private List<String> call(String path) {
        return Http.body(server.http().get("/backlog/" + path)).lines().toList();
    }

    /** Names each run of consecutive numbers by its ends, so that a failure is short. */
    private static List<String> runs(List<String> texts) {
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

    private static List<String> numbers(int count) {
        return IntStream.range(0, count).mapToObj(String::valueOf).toList();
    }
}
