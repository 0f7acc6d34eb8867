package dev.parley.it.subsystem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.it.server.Datasource;
import dev.parley.it.server.Installation;
import dev.parley.it.server.Management;
import dev.parley.it.server.WildFly;
import dev.parley.it.shop.ParleyCli;
import dev.parley.it.subsystem.backlog.BacklogServlet;
import dev.parley.it.subsystem.backlog.Subscriber;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.EnterpriseArchive;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The messages that wait in a stock Artemis reach Parley whole, once and in order. */
class MoveIT {
    private final WildFly server = Installation.server("move");
    private final Backlog backlog = new Backlog(server);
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
        server.copyIn(Backlog.application()).start();
    }

    @AfterEach
    void close() {
        server.close();
    }

    @Test
    void theScriptMovesEveryMessageWholeAndKeepsWhatParleyRefuses() throws IOException {
        String due = backlog.call("fill/").get(0);
        backlog.call("numbers/Paged,1200");
        Stream.of(Subscriber.values()).forEach(subscriber -> backlog.call("subscribe/" + subscriber));
        backlog.call("publish/old");
        List<String> kinds = backlog.call("describe/Kinds");
        assertThat(kinds).hasSize(12);
        server.stop();
        Files.delete(defined);
        assertThat(Installation.run(server, "install")).contains("bin/parley-move.cli");

        assertThatThrownBy(() -> backlog.move("-Dparley.maxBodySize=500000"))
                .isInstanceOf(Management.Refused.class)
                .hasMessageContainingAll(
                        "2 messages remain in Artemis",
                        "Queue 'Sizes' keeps 2 in Artemis: Parley cannot take the message ID:",
                        "maxBodySize",
                        "Queue 'Paged': all 1200 moved");
        assertThat(full.text()).contains("parley-move");
        assertThat(backlog.move())
                .contains("Moved 2 messages", "Artemis is empty")
                .doesNotContain("Subscription", "keeps");
        assertThat(full.text()).doesNotContain("parley-move");
        assertThat(server.directory().resolve("data/activemq/journal")).isNotEmptyDirectory();
        assertThat(Files.readString(server.directory().resolve("log/server.log")))
                .containsOnlyOnce(BacklogServlet.STARTED)
                .doesNotContain("will be lost");

        server.start();
        assertThat(backlog.call("describe/Kinds")).isEqualTo(kinds);
        assertThat(backlog.call("select/" + kinds.get(0).split(" ", -1)[0])).containsExactly("Grüße");
        assertThat(backlog.call("receive/Sizes")).containsExactly("before", "large", "after");
        assertThat(backlog.call("receive/Paged")).isEqualTo(numbers(1200));
        for (String queue : List.of("DLQ", "ExpiryQueue", "Defined")) {
            assertThat(backlog.call("receive/" + queue)).containsExactly("for " + queue);
        }
        assertSubscriptionsGoOn();
        assertThat(backlog.call("await/Later"))
                .isEqualTo(numbers(5).stream()
                        .map(n -> "later " + n + " due " + due)
                        .toList());
        assertThat(backlog.call("receive/Later")).isEmpty();
        server.kill();

        assertThat(backlog.move()).contains("There is nothing to move");
        Installation.run(server, "uninstall");
        assertThat(full.text()).contains("<jms-queue name=\"Kinds\"").doesNotContain("parley");
    }

    @Test
    @Tag("stress")
    void bootsThatAreKilledMoveEachMessageOnceAndBeforeTheApplicationSends() throws IOException {
        int many = Integer.getInteger("move.messages", 20_000);
        backlog.call("numbers/Many," + many);
        backlog.call("numbers/Paged,1200");
        backlog.call("publish/old");
        assertThatThrownBy(() -> backlog.call("crash/")).isInstanceOf(UncheckedIOException.class);
        server.awaitExit();
        Files.delete(defined);
        Installation.run(server, "install");

        server.fastRecovery().property(BacklogServlet.SEND_AT_START, "Many");
        for (int kill = 0; kill < 4; kill++) {
            killWithinBatch(kill % 2 == 0);
        }
        server.start();

        assertThat(server.log()).contains("Artemis is empty");
        assertThat(backlog.call("receive/Kinds")).containsExactly("decided");
        // WildFly deletes a core queue when it stops in good order, so only a crash leaves one.
        assertThat(backlog.call("receive/audit.of.news")).containsExactly("old urgent", "old plain");
        assertThat(backlog.call("receive/Paged")).isEqualTo(numbers(1200));
        assertThat(backlog.receiveRuns("Many")).containsExactly("0 to " + (many - 1), "new to new");
    }

    @Test
    @Tag("stress")
    void anUninstallBeforeTheMoveGivesArtemisItsMessagesBack() {
        backlog.call("numbers/Paged,1200");
        server.stop();
        Installation.run(server, "install");
        Installation.run(server, "uninstall");

        server.start();
        assertThat(full.text()).doesNotContain("parley");
        assertThat(backlog.call("describe/Paged")).hasSize(1200);
    }

    @Test
    @Tag("stress")
    void aFullQueueStopsTheScriptUntilItsQuotaIsRaised() throws IOException, InterruptedException {
        backlog.call("numbers/Many,2000");
        backlog.call("numbers/Paged,1200");
        server.stop();
        Installation.run(server, "install");
        ParleyCli parley = new ParleyCli(server);
        parley.runScript("CREATE QUEUE Many WITH MAX_MESSAGES = 700; CREATE SERVICE Many ON QUEUE Many ([DEFAULT]);");

        assertThatThrownBy(backlog::move)
                .isInstanceOf(Management.Refused.class)
                .hasMessageContainingAll(
                        "1300 messages remain in Artemis",
                        "Queue 'Many' keeps 1300 in Artemis",
                        "MAX_MESSAGES",
                        "Queue 'Paged': all 1200 moved");
        parley.runScript("ALTER QUEUE Many WITH MAX_MESSAGES = 2000;");
        assertThat(backlog.move()).contains("Moved 1300 messages", "Artemis is empty");

        server.start();
        assertThat(backlog.receiveRuns("Many")).containsExactly("0 to 1999");
        assertThat(backlog.receiveRuns("Paged")).containsExactly("0 to 1199");
    }

    @Test
    @Tag("stress")
    void aBootThatLeavesMessagesStartsNoApplicationUntilTheyHaveMoved() throws IOException, InterruptedException {
        backlog.call("numbers/Many,2000");
        server.stop();
        Installation.run(server, "install");
        ParleyCli parley = new ParleyCli(server);
        parley.runScript("CREATE QUEUE Many WITH MAX_MESSAGES = 700; CREATE SERVICE Many ON QUEUE Many ([DEFAULT]);");

        server.copyIn(ShrinkWrap.create(JavaArchive.class, "with-driver.jar")
                .merge(Datasource.driver())
                .addClass(EarlySender.class));
        assertThatThrownBy(backlog::move).hasMessageContaining("1300 messages remain in Artemis");

        assertThatThrownBy(server.property(BacklogServlet.SEND_AT_START, "Many")::start)
                .hasMessageContainingAll(
                        "backlog.war=FAILED", "with-driver.jar=FAILED", "Queue 'Many' keeps 1300 in Artemis");
        assertThatThrownBy(() -> server.management()
                        .deploy(ShrinkWrap.create(JavaArchive.class, "late.jar").addClass(EarlySender.class)))
                .hasMessageContaining("No application starts while messages remain in Artemis");
        assertThat(server.log()).containsOnlyOnce(BacklogServlet.STARTED);
        assertThat(server.managementHttp().get("/health/ready").statusCode()).isEqualTo(503);

        server.stop();
        parley.runScript("ALTER QUEUE Many WITH MAX_MESSAGES = 3000;");
        server.start();
        assertThat(backlog.receiveRuns("Many"))
                .startsWith("0 to 1999")
                .containsExactlyInAnyOrder("0 to 1999", "new to new", "early to early");
    }

    @Test
    @Tag("stress")
    void aQueueWithASelectorOrLastValuesIsMovedOnlyOnceParleyDeclaresIt() throws IOException {
        server.stop();
        full.insertBefore("<jms-queue name=\"ExpiryQueue\"", """
                <jms-queue name="Chosen" entries="queue/Chosen" selector="colour IS NULL"/>
                <jms-queue name="Prices" entries="queue/Prices"/>
                """);
        full.insertBefore("<http-connector name=\"http-connector\"", """
                <address-setting name="jms.queue.Prices" last-value-queue="true"/>
                """);
        server.start();
        backlog.call("numbers/Chosen,3");
        backlog.call("numbers/Prices,2");
        server.stop();
        Installation.run(server, "install");

        assertThatThrownBy(backlog::move)
                .isInstanceOf(Management.Refused.class)
                .hasMessageContainingAll(
                        "Queue 'Chosen' keeps 3 in Artemis",
                        "Queue 'Prices' keeps 2 in Artemis",
                        "add a jms-queue of that name");
        full.insertBefore("<jms-queue name=\"Kinds\"", """
                <jms-queue name="Chosen" entries="queue/Chosen"/>
                <jms-queue name="Prices" entries="queue/Prices"/>
                """);
        assertThat(backlog.move()).contains("Moved 5 messages", "Artemis is empty");

        server.start();
        assertThat(backlog.receiveRuns("Chosen")).containsExactly("0 to 2");
        assertThat(backlog.receiveRuns("Prices")).containsExactly("0 to 1");
    }

    @Test
    @Tag("stress")
    void anEarSendsAtItsStartOnlyAfterTheBootHasMovedEverything() {
        server.management()
                .deploy(ShrinkWrap.create(EnterpriseArchive.class, "early.ear")
                        .addAsModule(ShrinkWrap.create(JavaArchive.class, "sender.jar")
                                .addClass(EarlySender.class)));
        backlog.call("numbers/Many,10000");
        server.stop();
        Installation.run(server, "install");
        int from = server.log().length();

        server.start();

        assertThat(server.log().substring(from)).containsSubsequence("Artemis is empty", EarlySender.STARTED);
        assertThat(backlog.receiveRuns("Many")).containsExactly("early to early", "0 to 9999", "early to early");
    }

    @Test
    @Tag("stress")
    void aScriptThatIsKilledMovesTheRestInItsNextRun() {
        backlog.call("numbers/Many,10000");
        backlog.call("numbers/Paged,1200");
        server.stop();
        Installation.run(server, "install");

        backlog.killMove();
        assertThat(backlog.move()).contains("Artemis is empty");

        server.start();
        assertThat(backlog.receiveRuns("Many")).containsExactly("0 to 9999");
        assertThat(backlog.receiveRuns("Paged")).containsExactly("0 to 1199");
    }

    private void assertSubscriptionsGoOn() {
        backlog.call("publish/new");
        List<String> all = List.of("old urgent", "new urgent", "old plain", "new plain");
        assertThat(backlog.call("subscribe/UNSHARED")).isEqualTo(all);
        assertThat(backlog.call("subscribe/SHARED_WITH_CLIENT_ID")).isEqualTo(all);
        assertThat(backlog.call("subscribe/NO_LOCAL")).containsExactly("old plain", "new plain");
        assertThat(backlog.call("subscribe/SHARED")).containsExactly("old urgent", "new urgent");
        assertThat(backlog.call("subscribe/EMPTY")).containsExactly("new urgent", "new plain");
    }

    /** Kills the server while a batch is in the transaction log, or just after one has left it. */
    private void killWithinBatch(boolean logged) {
        int from = server.log().length();
        server.launch();
        await().atMost(WildFly.PATIENCE)
                .until(() -> server.log().substring(from).contains("Moving Artemis's"));
        TransactionLog log = new TransactionLog(server);
        log.awaitBatches();
        if (!logged) {
            log.awaitChange();
        }
        server.kill();
    }

    private static List<String> numbers(int count) {
        return IntStream.range(0, count).mapToObj(String::valueOf).toList();
    }
}
