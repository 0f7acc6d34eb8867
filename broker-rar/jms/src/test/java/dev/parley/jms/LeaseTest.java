package dev.parley.jms;

import static dev.parley.jms.JmsTest.DEAD_LETTERS;
import static dev.parley.jms.JmsTest.NEWS;
import static dev.parley.jms.JmsTest.assertRefused;
import static dev.parley.jms.JmsTest.drain;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.store.Alert;
import dev.parley.jms.TestCluster.Node;
import dev.parley.testing.PostgresServer;
import jakarta.jms.InvalidClientIDRuntimeException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.slf4j.LoggerFactory;

@Timeout(180)
class LeaseTest {
    private static final Duration OVER_A_TERM = Duration.ofSeconds(80);

    private final Logger logger = (Logger) LoggerFactory.getLogger("dev.parley.engine.subscription.HeldMailboxes");
    private final ListAppender<ILoggingEvent> log = new ListAppender<>();
    private final TestCluster cluster = new TestCluster(PostgresServer.common());

    @BeforeEach
    void listenToTheLog() {
        log.list = new CopyOnWriteArrayList<>();
        log.start();
        logger.addAppender(log);
    }

    @AfterEach
    void close() throws Exception {
        logger.detachAppender(log);
        cluster.close();
    }

    @Test
    void anOutageLongerThanALeaseCostsNoNodeItsSubscriptionsOrClientId() {
        Node holder = cluster.node();
        Node other = cluster.node();
        JMSContext client = holder.client("till");
        JMSConsumer news = client.createConsumer(NEWS);
        Queue replies = client.createTemporaryQueue();
        cluster.pass(OVER_A_TERM);
        other.context().createProducer().send(NEWS, "before").send(replies, "yes");

        holder.connected(false);
        other.connected(false);
        cluster.pass(Duration.ofMinutes(5));
        other.connected(true);
        cluster.pass(Duration.ofSeconds(40));
        assertRefused(InvalidClientIDRuntimeException.class, () -> other.client("till"));
        other.context().createProducer().send(NEWS, "after");
        holder.connected(true);
        cluster.pass(OVER_A_TERM);

        assertThat(drain(news)).containsExactly("before", "after");
        assertThat(drain(client.createConsumer(replies))).containsExactly("yes");
        assertThat(log.list).isEmpty();
    }

    @Test
    void aNodeWithAFastOrSlowClockNeitherTakesNorLosesASubscription() {
        Node slow = cluster.node(Duration.ofMinutes(-2), false);
        JMSConsumer news = slow.client("till").createConsumer(NEWS);
        Node fast = cluster.node(Duration.ofMinutes(2), false);
        fast.context().createProducer().send(NEWS, "rain");
        cluster.pass(OVER_A_TERM);

        assertRefused(InvalidClientIDRuntimeException.class, () -> fast.client("till"));
        assertThat(drain(news)).containsExactly("rain");
        assertThat(log.list).isEmpty();
    }

    @Test
    void aCommandReapsNothingHoweverLongItRuns() {
        Node holder = cluster.node();
        holder.context().createConsumer(NEWS);
        holder.connected(false);
        Node command = cluster.node(Duration.ofMinutes(2), true);
        cluster.pass(OVER_A_TERM);
        assertThat(command.catalog().mailboxes().subscriptionsTo("news")).hasSize(1);
    }

    @Test
    void aNewNodeGetsTheClientIdOfOneThatCrashedLongAgoButWatchesAFullTermBeforeItReaps() {
        Node crashed = cluster.node();
        crashed.client("till").createConsumer(NEWS);
        crashed.connected(false);
        cluster.pass(Duration.ofMinutes(5));

        Node restarted = cluster.node();
        restarted.client("till");
        cluster.pass(Duration.ofSeconds(30));
        assertThat(restarted.catalog().mailboxes().subscriptionsTo("news")).hasSize(1);
        cluster.pass(Duration.ofSeconds(50));
        assertThat(restarted.catalog().mailboxes().subscriptionsTo("news")).isEmpty();

        assertThat(restarted.catalog().mailboxes().allLapsed()).isNotEmpty();
        cluster.jump(Duration.ofDays(2));
        assertThat(restarted.catalog().mailboxes().allLapsed()).isEmpty();
    }

    @Test
    void aHolderThatWasCutOffMakesAgainWhatItLostAndWhatWaitedIsSetAside() throws JMSException {
        Node holder = cluster.node();
        Node other = cluster.node();
        JMSContext client = holder.client("till");
        JMSConsumer news = client.createConsumer(NEWS);
        Queue queue = client.createTemporaryQueue();
        JMSConsumer replies = client.createConsumer(queue);
        List<String> heardByBean = holder.bean(new ParleyTopic("prices"));
        JMSContext sender = other.context();
        sender.createProducer().send(NEWS, "waited").send(queue, "waited too");
        sender.createProducer().setDeliveryDelay(Duration.ofDays(3).toMillis()).send(NEWS, "delayed");

        holder.connected(false);
        cluster.pass(OVER_A_TERM);
        assertThat(other.catalog().mailboxes().all()).isEmpty();
        holder.connected(true);
        cluster.pass(Duration.ofSeconds(10));

        sender.createProducer().send(NEWS, "rain").send(queue, "yes").send(new ParleyTopic("prices"), "up");
        assertThat(drain(news)).containsExactly("rain");
        assertThat(drain(replies)).containsExactly("yes");
        await().untilAsserted(() -> assertThat(heardByBean).containsExactly("up"));
        assertRefused(InvalidClientIDRuntimeException.class, () -> other.client("till"));
        assertThat(log.list)
                .extracting(ILoggingEvent::getFormattedMessage)
                .hasSize(4)
                .anyMatch(line -> line.matches(".*topic 'prices' is now made again.*until .*, since .*set aside.*"));
        JMSConsumer letters = sender.createConsumer(DEAD_LETTERS);
        assertThat(drain(letters)).containsExactlyInAnyOrder("waited", "waited too");

        cluster.jump(Duration.ofDays(2));
        cluster.jump(Duration.ofDays(2));
        assertThat(letters.receiveBody(String.class, JmsTest.PATIENCE)).isEqualTo("delayed");
    }

    @Test
    void aReturningHolderJoinsASharedSubscriptionThatWasMadeAnewButReplacesNone() {
        Node holder = cluster.node();
        Node other = cluster.node();
        JMSConsumer shared = holder.context().createSharedConsumer(NEWS, "live");
        JMSConsumer replaced = holder.context().createSharedDurableConsumer(NEWS, "feed");
        holder.connected(false);
        cluster.pass(OVER_A_TERM);
        JMSContext context = other.context();
        context.createSharedConsumer(NEWS, "live");
        JMSConsumer replacing = context.createSharedDurableConsumer(NEWS, "feed", "TRUE");
        context.createProducer().send(NEWS, "rain");

        holder.connected(true);
        cluster.pass(Duration.ofSeconds(10));
        assertThat(drain(shared)).containsExactly("rain");
        assertThat(drain(replaced)).isEmpty();
        assertThat(drain(replacing)).containsExactly("rain");
        assertThat(holder.engine().alerts().all()).extracting(Alert::object).anyMatch(name -> name.contains("feed"));
        replaced.close();
        assertThat(holder.engine().alerts().all()).extracting(Alert::object).noneMatch(name -> name.contains("feed"));
    }

    @Test
    void aSubscriptionThatAUserClaimsOnAnotherNodeIsStillTheOneThatIsHeld() {
        Node holder = cluster.node();
        Node other = cluster.node();
        JMSConsumer feed = holder.context().createSharedDurableConsumer(NEWS, "feed");
        String name = other.catalog().mailboxes().subscriptionsTo("news").get(0).name();

        other.engine()
                .mailboxes()
                .change(name, stored -> requireNonNull(stored).withCreator(CatalogObject.FIRST_USER_ID));
        other.context().createProducer().send(NEWS, "rain");
        cluster.pass(Duration.ofSeconds(10));

        assertThat(drain(feed)).containsExactly("rain");
        assertThat(holder.engine().alerts().all())
                .extracting(Alert::object)
                .noneMatch(object -> object.contains("feed"));
        assertThat(log.list).isEmpty();
    }

    @Test
    void aSubscriptionThatIsClosedInAnOutageOrByItsNodeStoppingEndsAsAClosedOne() {
        Node holder = cluster.node();
        Node other = cluster.node();
        JMSConsumer closed = holder.context().createConsumer(NEWS);
        holder.context().createConsumer(NEWS);
        other.context().createProducer().send(NEWS, "rain");

        holder.connected(false);
        closed.close();
        holder.connected(true);
        cluster.pass(Duration.ofSeconds(10));
        assertThat(other.catalog().mailboxes().subscriptionsTo("news")).hasSize(1);
        holder.stop();
        assertThat(other.catalog().mailboxes().subscriptionsTo("news")).isEmpty();
        await().until(() ->
                other.engine().views().endpoints().stream().findAny().isEmpty());
        assertThat(drain(other.context().createConsumer(DEAD_LETTERS))).isEmpty();
    }

    @Test
    @Tag("stress")
    void subscriptionsOutlastADatabaseThatIsReallyDownForOverATerm() throws Exception {
        try (PostgresServer server = new PostgresServer();
                TestCluster own = new TestCluster(server)) {
            Node holder = own.node();
            Node other = own.node();
            JMSConsumer news = holder.context().createConsumer(NEWS);
            other.context().createProducer().send(NEWS, "before");
            holder.connected(false);
            server.stop();
            Thread.sleep(Duration.ofSeconds(65).toMillis());
            server.start();
            await().atMost(Duration.ofSeconds(40)).ignoreExceptions().until(() -> {
                other.engine().sweeper().sweep();
                return true;
            });
            other.context().createProducer().send(NEWS, "after");
            holder.connected(true);
            await().ignoreExceptions().until(() -> holder.catalog().version() > 0);
            assertThat(drain(news)).containsExactly("before", "after");
        }
    }

    @Test
    void aNodeReadsOnlyTheMailboxesThatAnotherHasChanged() {
        TestCluster.Node maker = cluster.node();
        TestCluster.Node reader = cluster.node();
        JMSContext context = maker.context();
        long alone = Allocations.usual(context::createTemporaryQueue, reader::catalog);

        ObjectCostTest.addDurableSubscriptions(maker.engine(), 1000);

        assertThat(Allocations.usual(context::createTemporaryQueue, reader::catalog))
                .isLessThan(2 * alone);
        assertThat(reader.catalog().mailboxes().all())
                .isEqualTo(maker.catalog().mailboxes().all());
    }
}
