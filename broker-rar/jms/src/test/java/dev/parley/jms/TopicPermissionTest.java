package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerException;
import dev.parley.BrokerSession;
import dev.parley.admin.EndpointInfo;
import dev.parley.engine.security.Caller;
import dev.parley.engine.security.Callers;
import dev.parley.engine.security.Credentials;
import dev.parley.jms.client.ConnectionConfig;
import dev.parley.jms.client.ConnectionSupplier;
import dev.parley.jms.client.JmsConnection;
import dev.parley.jms.client.MessagingDomain;
import dev.parley.jms.provider.ListenerOptions;
import dev.parley.jms.provider.ListenerSource;
import dev.parley.jms.routing.JmsBroker;
import dev.parley.jms.simplified.JmsContext;
import dev.parley.jms.support.JmsErrors;
import dev.parley.jms.support.JmsOptions;
import dev.parley.runtime.session.GroupDelivery;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.JMSSecurityRuntimeException;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("every-store")
class TopicPermissionTest extends JmsTest {
    private static final String SHOPS = "belongs to [shop]";

    @BeforeEach
    void createUsers() {
        execute("CREATE USER shop WITHOUT LOGIN; CREATE USER depot WITHOUT LOGIN");
    }

    @Test
    void publishingAndSubscribingEachNeedAGrantOnThatTopic() {
        JMSContext shop = as("shop");
        JMSProducer producer = shop.createProducer();
        assertDenied("GRANT PUBLISH ON TOPIC::[news] TO [shop]", () -> producer.send(NEWS, "no"));
        assertDenied("GRANT SUBSCRIBE ON TOPIC::[news] TO [shop]", () -> shop.createConsumer(NEWS));
        assertDenied("SUBSCRIBE", () -> shop.createSharedDurableConsumer(NEWS, "feed"));

        execute("GRANT SUBSCRIBE ON TOPIC::news TO shop");
        JMSConsumer consumer = shop.createConsumer(NEWS);
        assertDenied("PUBLISH", () -> producer.send(NEWS, "no"));
        assertDenied("TOPIC::[News]", () -> shop.createConsumer(new ParleyTopic("News")));
        execute("GRANT PUBLISH TO public");
        producer.send(NEWS, "rain");

        execute("DENY PUBLISH ON TOPIC::news TO shop; REVOKE SUBSCRIBE ON TOPIC::news FROM shop");
        assertDenied("PUBLISH", () -> producer.send(NEWS, "no"));
        assertDenied("SUBSCRIBE", consumer::receiveNoWait);
        send(NEWS, "sun");
        execute("GRANT SUBSCRIBE TO shop");
        assertThat(drain(consumer)).containsExactly("rain", "sun");
    }

    @Test
    void anotherSubscriberCannotReadReplaceOrRemoveASubscription() {
        execute("GRANT SUBSCRIBE TO public");
        JMSContext shop = as("shop");
        JMSContext depot = as("depot");
        shop.createSharedDurableConsumer(NEWS, "feed").close();
        JMSConsumer live = shop.createSharedConsumer(NEWS, "live");
        send(NEWS, "rain");

        assertDenied(SHOPS, () -> depot.createSharedDurableConsumer(NEWS, "feed"));
        assertDenied(SHOPS, () -> depot.createSharedDurableConsumer(new ParleyTopic("other"), "feed"));
        assertDenied(SHOPS, () -> depot.createSharedConsumer(NEWS, "live"));
        assertDenied(SHOPS, () -> depot.unsubscribe("feed"));

        assertThat(drain(live)).containsExactly("rain");
        context.createSharedDurableConsumer(NEWS, "feed").close();
        try (JMSConsumer own = as("shop").createSharedDurableConsumer(NEWS, "feed")) {
            assertThat(drain(own)).containsExactly("rain");
        }
        execute("DROP USER shop; GRANT CONTROL TO depot");
        depot.unsubscribe("feed");
    }

    @Test
    void aClientIdGoesWithItsDurableSubscriptions() {
        execute("GRANT SUBSCRIBE TO public");
        try (JMSContext shop = as("shop")) {
            shop.setClientID("till");
            shop.createDurableConsumer(NEWS, "feed");
        }
        assertDenied("client id 'till'", () -> as("depot").setClientID("till"));
        as("depot").setClientID("til");
        try (JMSContext shop = as("shop")) {
            shop.setClientID("till");
            shop.unsubscribe("feed");
        }
        as("depot").setClientID("till");
    }

    @Test
    void othersCanReplyToATemporaryDestinationButNotLookIntoIt() {
        JMSContext shop = as("shop");
        JMSContext depot = as("depot");
        Queue queue = shop.createTemporaryQueue();
        Topic topic = shop.createTemporaryTopic();
        JMSConsumer subscriber = shop.createConsumer(topic);
        depot.createProducer().send(queue, "yes").send(topic, "too");

        assertDenied(SHOPS, () -> depot.createBrowser(queue));
        assertRefused(InvalidDestinationRuntimeException.class, () -> depot.createConsumer(queue));
        assertRefused(InvalidDestinationRuntimeException.class, () -> depot.createConsumer(topic));
        shop.createBrowser(queue);
        assertThat(drain(shop.createConsumer(queue))).containsExactly("yes");
        assertThat(drain(subscriber)).containsExactly("too");
    }

    @Test
    void noHandleOrQueueNameReachesAnothersMessage() {
        execute("GRANT SUBSCRIBE TO public; CREATE USER clerk WITH PASSWORD = 'tea'");
        JMSConsumer own = as("shop").createSharedDurableConsumer(NEWS, "feed");
        send(NEWS, "rain");
        UUID handle = broker.engine().views().endpoints().stream()
                .map(EndpointInfo::handle)
                .findFirst()
                .orElseThrow();
        JMSContext depot = as("depot");

        assertDenied(
                SHOPS,
                () -> depot.createConsumer(new ParleyQueue("dialog:" + handle)).receiveNoWait());
        Queue all = new ParleyQueue("broker-queue:sys.mailboxes");
        assertRefused(InvalidDestinationRuntimeException.class, () -> depot.createConsumer(all));
        assertRefused(InvalidDestinationRuntimeException.class, () -> depot.createBrowser(all));
        BrokerSession clerk = keep(broker.session(new Credentials("clerk", "tea")));
        assertThatThrownBy(() -> clerk.resume(handle).end())
                .isInstanceOf(BrokerException.class)
                .hasMessageContaining(SHOPS);
        clerk.close();
        assertThat(drain(own)).containsExactly("rain");
    }

    @Test
    void aSubscriptionStoredWithNoCreatorKeepsItsMessagesForTheFirstSubscriberWhoResumesIt() {
        context.createSharedDurableConsumer(NEWS, "feed").close();
        send(NEWS, "before");
        forgetCreators();
        send(NEWS, "after");
        execute("GRANT SUBSCRIBE ON TOPIC::other TO depot");
        JMSContext depot = as("depot");
        assertDenied("TOPIC::[news]", () -> depot.unsubscribe("feed"));
        assertDenied("TOPIC::[news]", () -> depot.createSharedDurableConsumer(new ParleyTopic("other"), "feed"));

        execute("GRANT SUBSCRIBE ON TOPIC::news TO shop, depot");
        assertThat(drain(as("shop").createSharedDurableConsumer(NEWS, "feed"))).containsExactly("before", "after");
        assertDenied(SHOPS, () -> depot.createSharedDurableConsumer(NEWS, "feed"));
    }

    @Test
    void anAdministratorDoesNotClaimASubscription() {
        execute("GRANT SUBSCRIBE TO shop; GRANT CONTROL TO depot");
        context.createSharedDurableConsumer(NEWS, "feed").close();
        context.createSharedDurableConsumer(NEWS, "replaced").close();
        send(NEWS, "rain");
        forgetCreators();

        context.createSharedDurableConsumer(NEWS, "feed").close();
        as("depot").createSharedDurableConsumer(NEWS, "feed").close();
        context.createSharedDurableConsumer(NEWS, "replaced", "a = 1").close();

        JMSContext shop = as("shop");
        assertThat(drain(shop.createSharedDurableConsumer(NEWS, "feed"))).containsExactly("rain");
        shop.createSharedDurableConsumer(NEWS, "replaced").close();
        context.createSharedDurableConsumer(NEWS, "replaced", "a = 2").close();
        execute("REVOKE CONTROL FROM depot; GRANT SUBSCRIBE TO depot");
        assertDenied(SHOPS, () -> as("depot").createSharedDurableConsumer(NEWS, "replaced"));
    }

    @Test
    void aDroppedUsersDurableSubscriptionGoesToTheNextSubscriberAndNotToItsNamesake() {
        execute("GRANT SUBSCRIBE ON TOPIC::news TO shop, depot");
        try (JMSContext shop = as("shop")) {
            shop.setClientID("till");
            shop.createDurableConsumer(NEWS, "feed");
        }
        Queue temporary = as("shop").createTemporaryQueue();
        send(NEWS, "rain");

        execute("DROP USER shop; CREATE USER shop WITHOUT LOGIN");

        try (JMSContext namesake = as("shop")) {
            namesake.setClientID("till");
            assertDenied("TOPIC::[news]", () -> namesake.createDurableConsumer(NEWS, "feed"));
            assertDenied("TOPIC::[news]", () -> namesake.unsubscribe("feed"));
            assertDenied("has been dropped", () -> namesake.createBrowser(temporary));
        }
        try (JMSContext depot = as("depot")) {
            depot.setClientID("till");
            assertThat(drain(depot.createDurableConsumer(NEWS, "feed"))).containsExactly("rain");
        }
        execute("GRANT SUBSCRIBE TO shop");
        assertDenied("client id 'till'", () -> as("shop").setClientID("till"));
    }

    @Test
    void aBeanPublishesAndSubscribesAsItsQueuesUser() throws JMSException {
        context.createSharedDurableConsumer(NEWS, "feed").close();
        send(ORDERS, "go");
        execute("GRANT RECEIVE ON orders TO shop; GRANT SUBSCRIBE TO shop;"
                + " ALTER QUEUE orders WITH ACTIVATION (EXECUTE AS 'shop')");
        List<String> refusals = new CopyOnWriteArrayList<>();
        ListenerSource source = keep(new ListenerSource(
                new JmsBroker(broker, ParleyQueue::new, ParleyTopic::new),
                ListenerOptions.parse(Map.of("destination", "orders")),
                JmsOptions.resolve(Map.of()),
                null));
        keep(broker.activate(
                source.source(),
                1,
                connection -> delivery -> source.deliver((GroupDelivery) delivery, message -> {
                    refusals.add(refusalOf(() -> send(NEWS, "no")));
                    refusals.add(refusalOf(() -> context.unsubscribe("feed")));
                })));
        await().until(() -> refusals.size() == 2);
        assertThat(refusals.get(0)).contains("User 'shop' lacks PUBLISH");
        assertThat(refusals.get(1)).contains("belongs to [dbo]");
    }

    /** A user with no login, whose sessions cost no password check. */
    private JMSContext as(String user) {
        Caller caller = Callers.named(broker.engine().catalogs().current(), user);
        ConnectionConfig setup = new ConnectionConfig(
                new JmsBroker(broker, ParleyQueue::new, ParleyTopic::new),
                () -> ConnectionSupplier.to(broker.connect()),
                JmsOptions.resolve(Map.of()),
                false);
        return keep(JmsErrors.unchecked(() -> new JmsContext(
                new JmsConnection(setup, () -> caller, MessagingDomain.BOTH), JMSContext.AUTO_ACKNOWLEDGE)));
    }

    /** Leaves the subscriptions as the first release stored them. */
    private void forgetCreators() {
        broker.engine()
                .catalogs()
                .editMailboxes(draft -> broker.engine()
                        .catalogs()
                        .current()
                        .mailboxes()
                        .all()
                        .forEach(mailbox -> draft.set(mailbox.name(), mailbox.withCreator(null))));
    }

    private void execute(String statements) {
        broker.definitions().execute(statements);
    }

    private static String refusalOf(ThrowingCallable call) {
        return String.valueOf(catchThrowable(call));
    }

    private static void assertDenied(String words, ThrowingCallable call) {
        assertRefused(JMSSecurityRuntimeException.class, call).hasMessageContaining(words);
    }
}
