package dev.parley.it.artemis;

import static dev.parley.it.artemis.ApplicationClient.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.it.server.Datasource;
import dev.parley.it.server.WildFly;
import dev.parley.testing.PostgresServer;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What applications that were written for WildFly's Artemis rely on, whichever provider runs them.
 *
 * <p>The tests share one server, so each has subjects of its own. To show that a message never arrives, a test sends
 * another after it and waits for that one.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class UnchangedApplications {
    private static final long DELAY_MILLIS = 1000;

    WildFly server;

    private ApplicationClient orders;
    private ApplicationClient billing;
    private ApplicationClient mailroom;

    abstract WildFly newServer(String name);

    /** Sets up the provider. The server is stopped, and has its destinations but no applications yet. */
    abstract void prepare(WildFly server);

    @BeforeAll
    void startServer() throws IOException {
        server = newServer(getClass().getSimpleName()).fastRecovery();
        Applications.defineDestinations(server);
        prepare(server);
        Applications.copyInto(server);
        server.start();
        orders = new ApplicationClient(server.http(), "/orders/");
        billing = new ApplicationClient(server.http(), "/billing/");
        mailroom = new ApplicationClient(server.http(), "/mailroom/");
    }

    @AfterAll
    void stopServer() {
        if (server != null) {
            server.close();
        }
    }

    @Test
    void aStartupBeanSends() {
        orders.awaitJournal("general", "started");
    }

    @Test
    void aRowAndAMessageCommitOrRollBackTogether() {
        orders.post("api/orders/dropped?rollback=true");
        orders.post("api/orders/kept");

        orders.awaitJournal("confirmed-kept", "delivery 1");
        awaitHistory("kept", "placed", "handled in delivery 1");
        assertThat(orders.get("api/orders/dropped")).isEmpty();
        assertThat(orders.journal("order-dropped")).isEmpty();
    }

    @Test
    void aRolledBackDeliveryLeavesNothingAndComesAgainWithItsCount() {
        orders.post("api/orders/retried?failures=2");

        orders.awaitJournal("confirmed-retried", "delivery 3");
        awaitHistory("retried", "placed", "handled in delivery 3");
        assertThat(orders.journal("order-retried"))
                .containsExactly(
                        "delivery 1, redelivered false",
                        "delivery 2, redelivered true",
                        "delivery 3, redelivered true");
    }

    @Test
    void aRequestIsAnsweredOnATemporaryQueue() {
        assertThat(orders.post("api/quotes?item=tea")).containsExactly("tea costs 12");
    }

    @Test
    void aDefinedQueueHasItsDestinationName() {
        assertThat(orders.get("api/quotes/queue")).containsExactly("quoteRequests");
    }

    @Test
    void aDelayedMessageArrivesNoSoonerThanAsked() {
        long due = System.currentTimeMillis() + DELAY_MILLIS;
        orders.post("api/notices/reminder?delay=" + DELAY_MILLIS);

        orders.awaitJournal("reminders", "reminder");
        assertThat(System.currentTimeMillis()).isGreaterThanOrEqualTo(due);
    }

    @Test
    void waitingMessagesAreReceivedByPriority() {
        orders.post("api/tasks?team=support&text=low&priority=1");
        orders.post("api/tasks?team=support&text=normal");
        orders.post("api/tasks?team=support&text=high&priority=9");

        assertThat(orders.post("api/tasks/take?team=support")).containsExactly("high", "normal", "low");
    }

    @Test
    void aMessageIsNotReceivedAfterItsTimeToLive() {
        orders.post("api/tasks?team=kitchen&text=stale&timeToLive=50");
        orders.post("api/tasks?team=kitchen&text=fresh&timeToLive=600000");
        awaitClock(System.currentTimeMillis() + 50);

        assertThat(orders.post("api/tasks/take?team=kitchen")).containsExactly("fresh");
    }

    @Test
    void aConsumersSelectorLeavesTheOtherMessagesInTheQueue() {
        orders.post("api/tasks?team=red&text=paint");
        orders.post("api/tasks?team=blue&text=sand");

        assertThat(orders.post("api/tasks/take?team=blue")).containsExactly("sand");
        assertThat(orders.post("api/tasks/take?team=red")).containsExactly("paint");
    }

    @Test
    void aBeanGetsOnlyWhatItsSelectorMatches() {
        orders.post("api/publish/news?text=far&region=south&level=5");
        orders.post("api/publish/news?text=minor&region=north&level=1");
        orders.post("api/publish/news?text=storm&region=north&level=5");

        orders.awaitJournal("news", "storm");
    }

    @Test
    void everySubscriberGetsAPublicationOnce() {
        orders.post("api/publish/price?item=tea&price=3");

        orders.awaitJournal("archive-tea", "3");
        orders.awaitJournal("display-tea", "3");
    }

    @Test
    void aDurableSubscriberGetsWhatWasPublishedWhileItsDeliveryWasStopped() {
        server.management().deliver("orders.war", "PriceArchive", false);
        orders.post("api/publish/price?item=milk&price=2");
        orders.awaitJournal("display-milk", "2");
        assertThat(orders.journal("archive-milk")).isEmpty();

        server.management().deliver("orders.war", "PriceArchive", true);
        orders.awaitJournal("archive-milk", "2");
    }

    @Test
    void aSubscriberThatIsNotDurableMissesWhatWasPublishedWhileItsDeliveryWasStopped() {
        server.management().deliver("orders.war", "PriceDisplay", false);
        orders.post("api/publish/price?item=rice&price=6");
        server.management().deliver("orders.war", "PriceDisplay", true);
        orders.post("api/publish/price?item=rice&price=7");

        orders.awaitJournal("display-rice", "7");
    }

    @Test
    void theMessagesOfAGroupAreHandledInOrder() {
        orders.post("api/steps?job=a&job=b&job=c&count=20");

        for (String job : List.of("a", "b", "c")) {
            orders.awaitJournal("job-" + job, numbers(20));
        }
    }

    @Test
    void aDefinedFactoryJoinsTheTransaction() {
        orders.post("api/notices/report?text=dropped&rollback=true");
        orders.post("api/notices/report?text=kept");

        orders.awaitJournal("reports", "kept");
    }

    @Test
    void aDefinedFactoryHasItsClientId() {
        assertThat(orders.get("api/notices/report/client")).containsExactly("reports");
    }

    @Test
    void aFactoryDefinedAsNotTransactionalSendsDespiteARollback() {
        orders.post("api/notices/alert?text=first&rollback=true");
        orders.post("api/notices/alert?text=second");

        orders.awaitJournal("alerts", "first", "second");
    }

    @Test
    void aQueueThatIsDeployedOnItsOwnJoinsTwoApplications() {
        orders.post("api/shipments?parcel=books");

        assertThat(mailroom.post("take?jndi=java:/jms/queue/shipments")).containsExactly("books");
    }

    @Test
    void messagesWaitInAnApplicationsOwnQueueWhileItIsRedeployed() {
        orders.post("api/tasks?team=night&text=first");
        orders.post("api/tasks?team=night&text=second");

        server.management().execute("/deployment=orders.war", "undeploy", Map.of());
        server.management().execute("/deployment=orders.war", "deploy", Map.of());

        assertThat(orders.post("api/tasks/take?team=night")).containsExactly("first", "second");
    }

    @ParameterizedTest
    @ValueSource(strings = {"comp/env", "module", "app"})
    void twoApplicationsEachHaveTheirOwnDefinitionOfOneName(String namespace) {
        ApplicationClient north = new ApplicationClient(server.http(), "/north/");
        ApplicationClient south = new ApplicationClient(server.http(), "/south/");
        String names = "?queue=java:" + namespace + "/jms/inbox";
        north.post("send" + names + "&text=snow");
        south.post("send" + names + "&text=sun");

        assertThat(south.post("take" + names)).containsExactly("sun");
        assertThat(north.post("take" + names)).containsExactly("snow");
        assertThat(north.get("name" + names)).containsExactly("north_north_north_java:" + namespace + "/jms/inbox");
    }

    @ParameterizedTest
    @ValueSource(strings = {"pooled", "xa", "queue", "topic", "described"})
    void aPooledFactoryJoinsTheTransactionUnderEachOfItsTypes(String way) {
        billing.post("audit?way=" + way + "&text=dropped&rollback=true");
        billing.post("audit?way=" + way + "&text=kept");

        billing.awaitJournal(way, "kept");
    }

    @Test
    void aBeanWithOneSessionKeepsTheOrderThroughRollbacks() {
        billing.post("audit?way=burst&text=a,flaky,b,c,d");

        billing.awaitJournal("burst", "a", "flaky", "b", "c", "d");
    }

    @Test
    void thePlainFactorySendsDespiteARollback() {
        billing.post("audit?way=plain&text=first&rollback=true");
        billing.post("audit?way=plain&text=second");

        billing.awaitJournal("plain", "first", "second");
    }

    @Test
    void aTransactedSessionOfThePlainFactoryCommitsAndRollsBackByItself() {
        billing.post("audit?way=transacted&text=first&rollback=true");
        billing.post("audit?way=transacted&text=second");

        billing.awaitJournal("transacted", "first", "second");
    }

    @Test
    void anObjectMessageCarriesTheApplicationsOwnClasses() {
        billing.post("documents?kind=object");

        billing.awaitJournal(
                "object",
                "ISSUED due 2030-01-31 [Line[item=tea, price=3.50], Line[item=pot, price=20]]"
                        + " {printed=2030-01-01T08:00:00Z}");
    }

    @ParameterizedTest
    @CsvSource({"map, Zoë 2 23.5", "stream, tea 2 true", "bytes, PDF 7 of 9"})
    void eachKindOfMessageKeepsItsValues(String kind, String values) {
        billing.post("documents?kind=" + kind);

        billing.awaitJournal(kind, values);
    }

    @Test
    void aBeanManagedRollbackUndoesTheSendButNotTheDeliveryAndABrowserTakesNothing() {
        billing.post("payments?text=cash");
        billing.post("payments?text=bounced");
        billing.post("payments?text=card");

        billing.awaitJournal("payments", "cash", "bounced", "card");
        assertThat(billing.get("payments")).containsExactly("cash", "card");
        assertThat(billing.get("payments")).containsExactly("cash", "card");
    }

    @Test
    void everyEntryOfAConfiguredQueueLeadsToIt() {
        mailroom.post("send?jndi=java:/jms/queue/letters&text=absolute");
        mailroom.post("send?jndi=queue/letters&text=relative");
        mailroom.post("send?jndi=java:jboss/exported/jms/queue/letters&text=exported");

        mailroom.awaitJournal("letters", "absolute", "relative", "exported");
    }

    @Test
    void aBeanListensToAConfiguredQueue() {
        mailroom.post("send?queue=ExpressMail&text=urgent");

        mailroom.awaitJournal("express", "urgent");
    }

    @Test
    void aConfiguredTopicIsReachedByItsEntriesAndByItsOwnName() {
        mailroom.post("send?jndi=java:jboss/exported/jms/topic/bulletins&text=exported");
        mailroom.post("send?topic=Bulletins&text=named");

        mailroom.awaitJournal("bulletins", "exported", "named");
    }

    @Test
    void createQueueReachesAQueueByItsOwnName() {
        mailroom.post("send?queue=Letters&type=named&text=hello");

        mailroom.awaitJournal("named", "hello");
    }

    @ParameterizedTest
    @CsvSource({
        "jndi=java:/jms/queue/letters, Letters",
        "queue=Letters, Letters",
        "jndi=java:/jms/topic/bulletins, Bulletins",
        "jndi=java:/queue/audit, AuditQueue",
        "jndi=java:/jms/queue/DLQ, DLQ"
    })
    void aDestinationTellsItsOwnName(String destination, String name) {
        assertThat(mailroom.get("name?" + destination)).containsExactly(name);
    }

    @Test
    void aSendToAMisspeltQueueIsRefused() {
        HttpResponse<String> response = server.http().post("/mailroom/send?queue=Leters&text=lost", "");

        assertThat(response.statusCode()).isEqualTo(409);
        assertThat(response.body()).contains("Leters");
    }

    @Test
    void recoverDeliversAgainOnlyWhatWasNotAcknowledged() {
        mailroom.post("send?jndi=java:/jms/queue/registered&text=deed");
        mailroom.awaitJournal("registered", "deed recovered", "deed acknowledged");

        mailroom.post("send?jndi=java:/jms/queue/registered&text=will");
        mailroom.awaitJournal(
                "registered", "deed recovered", "deed acknowledged", "will recovered", "will acknowledged");
    }

    @Test
    void aScheduledMessageArrivesNoSoonerThanItsTime() {
        long due = System.currentTimeMillis() + DELAY_MILLIS;
        mailroom.post("send?jndi=java:/jms/queue/letters&type=scheduled&text=card&at=" + due);

        mailroom.awaitJournal("scheduled", "card");
        assertThat(System.currentTimeMillis()).isGreaterThanOrEqualTo(due);
    }

    @Test
    void aSecondMessageWithTheSameDuplicateIdIsDroppedQuietly() {
        String send = "send?jndi=java:/jms/queue/letters&type=unique";
        mailroom.post(send + "&once=1&text=first");
        mailroom.awaitJournal("unique", "first");
        mailroom.post(send + "&once=1&text=repeated");
        mailroom.post(send + "&once=2&text=second");

        mailroom.awaitJournal("unique", "first", "second");
    }

    @Test
    void aMessageThatAlwaysFailsReachesTheDeadLetterQueueAfterTheConfiguredAttempts() {
        mailroom.post("send?jndi=java:/jms/queue/damaged&text=torn");

        mailroom.awaitJournal("dead", "torn");
        assertThat(mailroom.journal("damaged")).containsExactly("delivery 1", "delivery 2", "delivery 3");
    }

    @Test
    void anExpiredMessageReachesTheExpiryQueue() {
        mailroom.post("send?jndi=java:/jms/queue/held&type=offer&text=sale&timeToLive=50");
        awaitClock(System.currentTimeMillis() + 50);

        // Artemis notices the expiry as it tries to deliver, or else only at its next scan.
        assertThat(mailroom.post("take?jndi=java:/jms/queue/held")).isEmpty();
        assertThat(patiently()
                        .until(
                                () -> mailroom.post("take?jndi=java:/jms/queue/ExpiryQueue&type=offer"),
                                taken -> !taken.isEmpty()))
                .containsExactly("sale");
    }

    /** Runs last, because it leaves the server with a datasource whose database has gone. */
    @Test
    @Tag("stress")
    @Order(Integer.MAX_VALUE)
    void everyMessageIsHandledOnceThoughTheServerIsKilled() {
        int count = 600;
        try (PostgresServer postgres = new PostgresServer("max_prepared_transactions = 50")) {
            postgres.execute("CREATE TABLE entries (number int)");
            server.management().deploy(Datasource.driver());
            Datasource.XA.add(server.management(), "Ledger", postgres.url(), Map.of());
            server.management().deploy(Applications.ledger());
            ApplicationClient ledger = new ApplicationClient(server.http(), "/ledger/");
            String entries = "SELECT number::text FROM entries ORDER BY entries.number";

            ledger.post("entries?count=" + count);
            patiently().until(() -> postgres.query(entries).size() >= 50);
            server.kill();
            assertThat(postgres.query(entries)).as("rows at the kill").hasSizeLessThan(count);
            server.start();

            patiently()
                    .atMost(WildFly.PATIENCE)
                    .pollInterval(Duration.ofMillis(250))
                    .untilAsserted(() -> {
                        assertThat(ledger.get("entries")).as("waiting messages").containsExactly("0");
                        assertThat(postgres.query("SELECT gid FROM pg_prepared_xacts"))
                                .isEmpty();
                        assertThat(postgres.query(entries)).containsExactly(numbers(count));
                    });
        }
    }

    private void awaitHistory(String order, String... events) {
        patiently()
                .untilAsserted(
                        () -> assertThat(orders.get("api/orders/" + order)).containsExactly(events));
    }

    private static void awaitClock(long millis) {
        patiently().until(() -> System.currentTimeMillis() > millis);
    }

    private static String[] numbers(int count) {
        return IntStream.range(0, count).mapToObj(String::valueOf).toArray(String[]::new);
    }
}
