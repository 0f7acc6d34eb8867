package dev.parley.admin.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.OutgoingMessage;
import dev.parley.engine.node.RequestSources;
import dev.parley.engine.sql.WaitingRequests;
import dev.parley.engine.store.Alert;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import javax.management.openmbean.TabularData;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MetricsTest extends MetricsFixture {

    @BeforeEach
    void startEmbedded() {
        start(false);
    }

    @Test
    void prometheusGetsEachQueueUnderItsOwnNameAndForgetsADroppedOne() {
        execute("CREATE QUEUE [a\"b\\c d}é]");
        send("Server", "a", "b", "c");
        next(session, "Orders");
        advance(7);

        assertThat(metrics.prometheus().lines())
                .contains(
                        "# TYPE parley_queue_messages gauge",
                        "parley_queue_messages{queue=\"[dbo].[Orders]\"} 2.0",
                        "parley_queue_oldest_age_seconds{queue=\"[dbo].[Orders]\"} 7.0",
                        "# TYPE parley_queue_arrivals_total counter",
                        "parley_queue_arrivals_total{queue=\"[dbo].[Orders]\"} 3.0",
                        "parley_queue_departures_total{queue=\"[dbo].[Orders]\"} 1.0",
                        "parley_node_receipts_total{queue=\"[dbo].[Orders]\"} 1.0",
                        "parley_endpoints{state=\"CONVERSING\"} 2.0",
                        "parley_queue_messages{queue=\"[dbo].[a\\\"b\\\\c d}é]\"} 0.0");

        execute("DROP SERVICE Server; DROP QUEUE Orders");
        assertThat(metrics.prometheus()).doesNotContain("Orders");
    }

    @Test
    void theManualNamesEveryMetricAndNoOther() throws Exception {
        showEveryMetric();
        String page = Files.readString(Path.of("../../docs/operations/monitoring.md"));
        Pattern name = Pattern.compile("parley_[a-z_]+");

        assertThat(name.matcher(page).results().map(MatchResult::group))
                .hasSameElementsAs(name.matcher(metrics.prometheus())
                        .results()
                        .map(MatchResult::group)
                        .toList());
    }

    @Test
    void theAlertRulesUseOnlyMetricsAndLabelsThatExist() throws Exception {
        showEveryMetric();
        String rules = Files.readString(Path.of("../../docs/operations/alerts.yml"));
        String text = metrics.prometheus();

        assertThat(Pattern.compile("parley_[a-z_]+").matcher(rules).results().map(MatchResult::group))
                .isNotEmpty()
                .allSatisfy(name -> assertThat(text).containsPattern("(?m)^" + name + "[ {]"));
        assertThat(Pattern.compile("\\$labels\\.(\\w+)")
                        .matcher(rules)
                        .results()
                        .map(label -> label.group(1)))
                .isNotEmpty()
                .allSatisfy(label -> assertThat(text).containsPattern("[{,]" + label + "=\""));
    }

    @Test
    void failedMessagesAreShownByQueueAndPlaceUntilTheyAreReplayed() throws Exception {
        execute(
                "CREATE QUEUE Dead; CREATE SERVICE DLQ ON QUEUE Dead ([DEFAULT]); ALTER QUEUE Orders WITH POISON_MESSAGE_HANDLING (ACTION = PARK, MAX_ATTEMPTS = 1)");
        session.post("Server", OutgoingMessage.of("DEFAULT", "parked"));
        session.begin();
        next(session, "Orders");
        session.rollback();
        session.post("Server", OutgoingMessage.of("DEFAULT", "a"));
        session.post("Server", OutgoingMessage.of("DEFAULT", "b"));
        broker.repairs().move("Orders", "DLQ").where("JMSXDeliveryCount = 1").run(progress -> {});

        assertThat(metrics.prometheus().lines())
                .contains(
                        "parley_failed_messages{place=\"DEAD_LETTER\",queue=\"[dbo].[Orders]\"} 2.0",
                        "parley_failed_messages{place=\"PARKED\",queue=\"[dbo].[Orders]\"} 1.0",
                        "parley_failed_messages{place=\"SKIPPED\",queue=\"[dbo].[Orders]\"} 0.0",
                        "parley_failed_messages{place=\"PARKED\",queue=\"[dbo].[Replies]\"} 0.0",
                        "parley_failures_complete 1.0",
                        "parley_messages_moved_total 2.0");
        try (AutoCloseable shown = metrics.start(threads)) {
            TabularData failed = (TabularData) ManagementFactory.getPlatformMBeanServer()
                    .getAttribute(new ObjectName("dev.parley:type=Broker,id=" + broker.id()), "FailedMessages");
            assertThat(((CompositeData)
                                    failed.get(new Object[] {"[dbo].[Orders]"}).get("value"))
                            .getAll(new String[] {"deadLetters", "skipped", "parked"}))
                    .containsExactly(2L, 0L, 1L);
        }

        broker.repairs().replay("DLQ").run(progress -> {});

        assertThat(metrics.prometheus())
                .contains(
                        "parley_failed_messages{place=\"DEAD_LETTER\",queue=\"[dbo].[Orders]\"} 0.0",
                        "parley_messages_replayed_total 2.0")
                .doesNotContain("REPLAYED", "MOVED");
    }

    @Test
    void bytesAndTheNearestLimitOfEachQuotaAreShown() {
        execute(
                "ALTER QUEUE Orders WITH MAX_BYTES = 1000, MAX_MESSAGES = 10; ALTER DATABASE CURRENT SET TRANSMISSION_QUEUE (MAX_MESSAGES = 4)");
        send("Server").send("DEFAULT", new byte[499]);
        send("Nowhere").send("DEFAULT", new byte[69]);

        assertThat(metrics.prometheus().lines())
                .contains(
                        "parley_queue_bytes{queue=\"[dbo].[Orders]\"} 500.0",
                        "parley_queue_quota_used_ratio{queue=\"[dbo].[Orders]\"} 0.5",
                        "parley_transmission_bytes 70.0",
                        "parley_transmission_quota_used_ratio 0.25");
    }

    @Test
    void jmxShowsEachNodeInOpenTypesUntilItCloses() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        ObjectName name = new ObjectName("dev.parley:type=Broker,id=" + broker.id());
        ObjectName all = new ObjectName(name + ",*");
        showEveryMetric();
        send("Server", "a", "b");

        try (AutoCloseable first = metrics.start(threads);
                AutoCloseable second = new Metrics(broker.engine().inspector()).start(threads)) {
            assertThat(server.queryNames(all, null)).containsOnly(name, new ObjectName(name + ",node=2"));
            CompositeData row =
                    ((TabularData) server.getAttribute(name, "Queues")).get(new Object[] {"[dbo].[Orders]"});
            assertThat(((CompositeData) row.get("value")).get("depth")).isEqualTo(2L);
            assertThat(server.getAttribute(name, "Health")).isEqualTo("UP");
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                assertThat(server.getAttribute(name, attribute.getName())
                                .getClass()
                                .getName())
                        .doesNotContain("parley");
            }
        }

        assertThat(server.queryNames(all, null)).isEmpty();
    }

    @Test
    void healthSaysWhatKeepsMessagesFromMoving() {
        assertThat(metrics.health()).isEqualTo(new Health(Health.Status.UP, List.of()));

        execute("ALTER QUEUE Orders WITH STATUS = OFF");
        assertThat(metrics.health())
                .isEqualTo(new Health(Health.Status.DEGRADED, List.of("The queue [dbo].[Orders] is disabled.")));

        broker.close();
        assertThat(metrics.health().status()).isEqualTo(Health.Status.DOWN);
        assertThat(metrics.health().reasons()).singleElement().asString().contains("has been closed");
    }

    @Test
    void messagesThatNobodyReadsAndAnAlertDegradeTheHealth() {
        send("Server", "a");
        advance(12 * 60);
        assertThat(metrics.health().reasons()).singleElement().asString().contains("has no reader");

        next(session, "Orders");
        assertThat(metrics.health().status()).isEqualTo(Health.Status.UP);
        broker.engine().alerts().raise(new Alert(Alert.Kind.QUEUE_FAILING, "queue Orders", "All fail.", "Mend it."));
        assertThat(metrics.health()).isEqualTo(new Health(Health.Status.DEGRADED, List.of("All fail.")));
    }

    @Test
    void eachSourceOfRequestsIsShownAndOneThatIsStuckDegradesTheHealth() throws Exception {
        RequestSources sources = broker.engine().requestSources();
        sources.add("busy", () -> new WaitingRequests(7, Duration.ofSeconds(299)));
        assertThat(metrics.health().status()).isEqualTo(Health.Status.UP);

        sources.add("late", () -> new WaitingRequests(1, Duration.ofMinutes(5)));
        Runnable remove = sources.add(
                "down",
                () -> WaitingRequests.unreachable(
                        new WaitingRequests.Obstacle("It is down.", "Start it.", Optional.empty())));

        assertThat(metrics.prometheus().lines().filter(line -> line.matches("parley_requests.*(busy|down).*")))
                .containsExactlyInAnyOrder(
                        "parley_requests_reachable{source=\"busy\"} 1.0",
                        "parley_requests_waiting{source=\"busy\"} 7.0",
                        "parley_requests_oldest_age_seconds{source=\"busy\"} 299.0",
                        "parley_requests_reachable{source=\"down\"} 0.0");
        assertThat(metrics.health().reasons())
                .containsExactly(
                        "Something holds up the requests of source 'down'. The source cannot be read. It is down.",
                        "Something holds up the requests of source 'late'. One has waited for 5 minutes. Nothing is lost.");
        remove.run();
        try (AutoCloseable shown = metrics.start(threads)) {
            TabularData requests = (TabularData) ManagementFactory.getPlatformMBeanServer()
                    .getAttribute(new ObjectName("dev.parley:type=Broker,id=" + broker.id()), "Requests");
            assertThat(requests.size()).isEqualTo(2);
            assertThat(((CompositeData) requests.get(new Object[] {"busy"}).get("value"))
                            .getAll(new String[] {"reachable", "waiting", "oldestAgeSeconds"}))
                    .containsExactly(true, 7L, 299.0);
        }
    }

    @Test
    void destroyedMessagesAreShownByReason() {
        send("Server", "a", "b", "c");
        next(session, "Orders").dialog().end();

        assertThat(metrics.prometheus())
                .contains(
                        "parley_messages_destroyed_total{reason=\"ENDED\"} 2.0",
                        "parley_messages_destroyed_total{reason=\"EXPIRED\"} 0.0",
                        "parley_messages_set_aside_total 0.0");
    }

    @Test
    void samplesAreTakenOnlyWhileMessagesMoveOrSomebodyLooks() {
        send("Server", "a");
        metrics.sampleIfBusy();
        advance(60);
        metrics.sampleIfBusy();
        send("Server", "b");
        advance(60);
        metrics.sampleIfBusy();
        send("Server", "c");
        advance(1);
        metrics.sampleIfBusy();

        assertThat(metrics.history())
                .extracting(sample -> sample.queue("Orders").orElseThrow().depth())
                .containsExactly(1L, 2L);
    }

    @Test
    void theHistoryIsBounded() {
        for (int i = 0; i < 365; i++) {
            advance(10);
            metrics.snapshot();
        }

        assertThat(metrics.history()).hasSize(360).last().isEqualTo(metrics.snapshot());
    }

    private void showEveryMetric() {
        execute(
                "ALTER QUEUE Orders WITH MAX_BYTES = 1 MB; ALTER DATABASE CURRENT SET TRANSMISSION_QUEUE (MAX_MESSAGES = 5)");
        broker.engine().requestSources().add("shop", () -> WaitingRequests.NONE);
        broker.engine().clients().open(() -> 0);
    }
}
