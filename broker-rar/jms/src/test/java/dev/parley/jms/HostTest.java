package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.engine.catalog.object.PoisonHandling.Action;
import dev.parley.engine.security.Credentials;
import dev.parley.jms.provider.ListenerOptions;
import dev.parley.jms.provider.ListenerSource;
import dev.parley.jms.routing.JmsBroker;
import dev.parley.jms.support.DeclaredRedelivery;
import dev.parley.jms.support.JmsHost;
import dev.parley.jms.support.JmsOptions;
import jakarta.jms.Connection;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.JMSSecurityRuntimeException;
import jakarta.jms.MessageFormatException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What changes when a server tells the provider of its queues and applications. */
@Tag("every-store")
class HostTest extends JmsTest {

    private enum Size {
        SMALL
    }

    private record Parcel(Size size, Set<Size> sizes, BigDecimal price, LocalDate day, List<String> items)
            implements Serializable {}

    private static final class Lost extends Exception {
        private static final long serialVersionUID = 1L;

        Lost() {
            super("lost", new IllegalArgumentException("no address"));
        }
    }

    private static final Parcel PARCEL =
            new Parcel(Size.SMALL, EnumSet.of(Size.SMALL), BigDecimal.TEN, LocalDate.of(2020, 1, 2), List.of("tea"));

    private final AtomicBoolean undeployed = new AtomicBoolean();

    private final Map<String, DeclaredRedelivery> redeliveries = new ConcurrentHashMap<>();

    private final JmsHost host = new JmsHost() {
        @Override
        public boolean hasSubsystem() {
            return true;
        }

        @Override
        public boolean declaresQueue(String name) {
            return name.equals("orders") || name.equals("DLQ");
        }

        @Override
        public Optional<DeclaredRedelivery> redeliveryOf(String queue) {
            return Optional.ofNullable(redeliveries.get(queue));
        }

        @Override
        public boolean isApplication(ClassLoader loader) {
            return true;
        }

        @Override
        public boolean isApplicationClass(ClassLoader application, Class<?> type) {
            return type.getNestHost() == HostTest.class;
        }

        @Override
        public boolean isUndeployed(ClassLoader application) {
            return undeployed.get();
        }
    };

    @Test
    void onlyDeclaredQueuesAreCreatedWhenAutoCreateIsOff() {
        JMSContext strict = hosted(Map.of("autoCreate", "false"));
        strict.createProducer().send(strict.createQueue("jms.queue.orders"), "a");

        assertThat(drain(strict.createConsumer(ORDERS))).containsExactly("a");
        assertThat(drain(strict.createConsumer(DEAD_LETTERS))).isEmpty();
        assertRefused(InvalidDestinationRuntimeException.class, () -> strict.createConsumer(new ParleyQueue("ordres")))
                .hasMessageContaining("/subsystem=parley/jms-queue=ordres:add");
    }

    @Test
    void aNewQueueGetsItsDeclaredRedelivery() {
        redeliveries.put("orders", new DeclaredRedelivery(3, 100, 400));
        hosted(Map.of()).createProducer().send(ORDERS, "a");

        assertThat(poisonHandling()).isEqualTo(new PoisonHandling(true, Action.DEAD_LETTER, 3, 100, 400));
    }

    @Test
    void eachDeclaredRedeliveryChangesAnExistingQueueOnceAndKeepsItsAction() {
        send(ORDERS, "a");
        String alter =
                "ALTER QUEUE orders WITH POISON_MESSAGE_HANDLING (STATUS = ON, ACTION = PARK, MAX_ATTEMPTS = %d)";
        broker.definitions().execute(alter.formatted(7));
        JMSContext hosted = hosted(Map.of());

        redeliveries.put("orders", new DeclaredRedelivery(3, null, null));
        hosted.createProducer().send(ORDERS, "b");
        assertThat(poisonHandling()).isEqualTo(new PoisonHandling(true, Action.PARK, 3, null, null));

        broker.definitions().execute(alter.formatted(8));
        hosted.createProducer().send(ORDERS, "c");
        assertThat(poisonHandling().maxAttempts()).isEqualTo(8);

        redeliveries.put("orders", new DeclaredRedelivery(null, 50, null));
        hosted.createConsumer(ORDERS).close();
        assertThat(poisonHandling()).isEqualTo(new PoisonHandling(true, Action.PARK, 10, 50, null));
    }

    @Test
    void theServersDefaultsLeaveAnAlteredQueueAlone() {
        send(ORDERS, "a");
        broker.definitions()
                .execute(
                        "ALTER QUEUE orders WITH POISON_MESSAGE_HANDLING (STATUS = ON, ACTION = PARK, MAX_ATTEMPTS = 7)");
        redeliveries.put("orders", new DeclaredRedelivery(3, 100, 400, true));

        hosted(Map.of()).createProducer().send(ORDERS, "b");

        assertThat(poisonHandling()).isEqualTo(new PoisonHandling(true, Action.PARK, 7, null, null));
    }

    @Test
    void theServersDefaultsApplyToAQueueThatWasNeverAltered() {
        send(ORDERS, "a");
        redeliveries.put("orders", new DeclaredRedelivery(3, 100, 400, true));

        hosted(Map.of()).createProducer().send(ORDERS, "b");

        assertThat(poisonHandling()).isEqualTo(new PoisonHandling(true, Action.DEAD_LETTER, 3, 100, 400));
    }

    @Test
    void theApplicationsOwnClassesAreRead() throws JMSException {
        assertThat(roundTrip(hosted(Map.of()), PARCEL)).isEqualTo(PARCEL);
        assertThat((Exception) roundTrip(hosted(Map.of()), new Lost()))
                .isInstanceOf(Lost.class)
                .hasRootCauseMessage("no address");
    }

    @Test
    void otherClassesStayRefusedAndAListNarrowsTheRule() {
        assertRefused(MessageFormatException.class, () -> roundTrip(hosted(Map.of()), new PriorityQueue<String>()))
                .hasMessageContaining("PriorityQueue is not allowed");
        assertRefused(MessageFormatException.class, () -> roundTrip(hosted(Map.of()), new JMSException("a")))
                .hasMessageContaining("JMSException is not allowed");
        assertRefused(
                        MessageFormatException.class,
                        () -> roundTrip(hosted(Map.of("allowedClasses", "com.shop")), PARCEL))
                .hasMessageContaining("Parcel is not allowed");
        assertRefused(MessageFormatException.class, () -> roundTrip(context, PARCEL))
                .hasMessageContaining("Parcel is not allowed");
    }

    @Test
    void anotherProvidersLoginCountsAsNoneUntilTheBrokerHasALogin() throws JMSException {
        keep(factory(Map.of(), false, host).createContext("guest", "guest"))
                .createProducer()
                .send(ORDERS, "a");
        listen(new Credentials("guest", "guest")).close();

        assertThat(drain(ORDERS)).containsExactly("a");
        assertRefused(JMSSecurityRuntimeException.class, () -> factory.createContext("guest", "guest"));

        broker.definitions().execute("CREATE LOGIN shop WITH PASSWORD = 'tea'; CREATE USER shop FOR LOGIN shop");
        assertRefused(
                JMSSecurityRuntimeException.class,
                () -> factory(Map.of(), false, host).createContext("shoq", "tea"));
        assertRefused(JMSSecurityException.class, () -> listen(new Credentials("shoq", "tea")));
        assertRefused(
                JMSSecurityRuntimeException.class,
                () -> factory(Map.of(), false, host).createContext("shop", "wrong"));
        assertRefused(JMSSecurityException.class, () -> listen(new Credentials("shop", "wrong")))
                .hasMessageContaining("Login failed");
        assertRefused(JMSSecurityException.class, () -> listen(new Credentials("shop", "tea")))
                .hasMessageContaining("GRANT RECEIVE");
        broker.definitions().execute("GRANT RECEIVE ON orders TO shop");
        listen(new Credentials("shop", "tea")).close();
    }

    @Test
    void aListenerOfAnUndeployedApplicationLosesItsConnection() throws JMSException {
        List<String> heard = new CopyOnWriteArrayList<>();
        Connection leaked = keep(factory(Map.of(), false, host).createConnection());
        leaked.createSession().createConsumer(ORDERS).setMessageListener(message -> heard.add(text(message)));
        leaked.start();
        send(ORDERS, "before");
        await().until(() -> !heard.isEmpty());

        undeployed.set(true);
        await().untilAsserted(() -> assertRefused(JMSException.class, leaked::getMetaData));
        send(ORDERS, "after");

        assertThat(drain(ORDERS)).containsExactly("after");
    }

    @Test
    void aBeanThatAsksToShareAnUnnamedSubscriptionGetsOneOfItsOwn() {
        assertThat(ListenerOptions.parse(Map.of("destination", NEWS, "shareSubscriptions", "true"))
                        .subscription()
                        .shared())
                .isFalse();
    }

    private ListenerSource listen(Credentials login) throws JMSException {
        return new ListenerSource(
                new JmsBroker(broker, ParleyQueue::new, ParleyTopic::new),
                ListenerOptions.parse(Map.of("destination", "orders", "acknowledgeMode", "DUPS_OK_ACKNOWLEDGE")),
                JmsOptions.resolve(Map.of()),
                null,
                login);
    }

    private PoisonHandling poisonHandling() {
        return broker.engine()
                .catalogs()
                .latest()
                .queue(QualifiedName.parse("orders"))
                .poisonHandling();
    }

    private JMSContext hosted(Map<String, String> options) {
        return keep(factory(options, true, host).createContext());
    }

    private static Object roundTrip(JMSContext through, Serializable object) throws JMSException {
        through.createProducer().send(ORDERS, object);
        return through.createConsumer(ORDERS).receive(PATIENCE).getBody(Object.class);
    }
}
