package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.runtime.Parley;
import dev.parley.testing.PostgresServer;
import jakarta.jms.InvalidClientIDRuntimeException;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TwoNodesTest {
    private static final Queue ORDERS = new ParleyQueue("orders");
    private static final Topic NEWS = new ParleyTopic("news");

    private final Map<String, String> settings = Map.of(
            "store",
            PostgresServer.common().url(),
            "user",
            PostgresServer.USER,
            "schema",
            PostgresServer.newSchemaName());
    private final ParleyJmsConnectionFactory oneNode = new ParleyJmsConnectionFactory(settings);
    private final ParleyJmsConnectionFactory otherNode = new ParleyJmsConnectionFactory(settings);
    private final JMSContext one = oneNode.createContext(JMSContext.SESSION_TRANSACTED);
    private final JMSContext other = otherNode.createContext();

    @AfterEach
    void close() {
        one.close();
        other.close();
        oneNode.close();
        otherNode.close();
    }

    /** A message gets its number before its commit, so one can appear behind where a selector has read. */
    @Test
    void selectorsOnBothNodesGetEachSendersMessagesOnceAndInOrder() throws Exception {
        int senders = 4;
        int each = 120;
        other.createProducer().setProperty("sender", -1).send(ORDERS, "for nobody");
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Future<List<Integer>>> received = new ArrayList<>();
        for (int i = 0; i < senders; i++) {
            int sender = i;
            threads.execute(() -> {
                try (JMSContext context =
                        (sender % 2 == 0 ? oneNode : otherNode).createContext(JMSContext.SESSION_TRANSACTED)) {
                    for (int number = 0; number < each; number++) {
                        context.createProducer().setProperty("sender", sender).send(ORDERS, String.valueOf(number));
                        if (number % (1 + 13 * sender) == 0 || number == each - 1) {
                            context.commit();
                        }
                    }
                }
            });
            received.add(threads.submit(() -> {
                try (JMSContext context = (sender < 2 ? oneNode : otherNode).createContext()) {
                    JMSConsumer consumer = context.createConsumer(ORDERS, "sender = " + sender);
                    return Stream.generate(() -> consumer.receiveBody(String.class, JmsTest.PATIENCE))
                            .limit(each)
                            .map(Integer::valueOf)
                            .toList();
                }
            }));
        }
        threads.shutdown();

        for (Future<List<Integer>> numbers : received) {
            assertThat(numbers.get()).isEqualTo(IntStream.range(0, each).boxed().toList());
        }
        assertThat(JmsTest.drain(other.createConsumer(ORDERS))).containsExactly("for nobody");
    }

    @Test
    void whatOneNodeHeldInManyGroupsReachesTheOtherAfterARollback() {
        List<String> texts = IntStream.range(0, 150).mapToObj(String::valueOf).toList();
        texts.forEach(text -> one.createProducer().send(ORDERS, text));
        one.commit();
        assertThat(JmsTest.drain(one.createConsumer(ORDERS))).isEqualTo(texts);
        other.createProducer().send(ORDERS, "behind");
        JMSConsumer consumer = other.createConsumer(ORDERS);
        assertThat(JmsTest.drain(consumer)).containsExactly("behind");

        one.rollback();

        assertThat(Stream.generate(() -> consumer.receiveBody(String.class, JmsTest.PATIENCE))
                        .limit(texts.size()))
                .containsExactlyInAnyOrderElementsOf(texts);
    }

    @Test
    void aGroupHasOneOwner() {
        Stream.of("a1", "a2", "b1")
                .forEach(text -> other.createProducer()
                        .setProperty("JMSXGroupID", text.substring(0, 1))
                        .send(ORDERS, text));
        assertThat(one.createConsumer(ORDERS).receiveBodyNoWait(String.class)).isEqualTo("a1");
        assertThat(JmsTest.drain(other.createConsumer(ORDERS))).containsExactly("b1");
        one.rollback();
        assertThat(JmsTest.drain(other.createConsumer(ORDERS))).containsExactly("a1", "a2");
    }

    @Test
    void aDeliveryCountRisesWhicheverNodeGetsTheMessageNext() throws Exception {
        other.createProducer().send(ORDERS, "bad");
        try (Parley admin = Parley.open(settings)) {
            admin.execute("ALTER QUEUE orders WITH POISON_MESSAGE_HANDLING (STATUS = OFF, BACKOFF = 0)");
        }
        List<Integer> counts = new CopyOnWriteArrayList<>();
        Function<ParleyJmsConnectionFactory, Callable<Integer>> failing = node -> () -> {
            try (JMSContext context = node.createContext(JMSContext.SESSION_TRANSACTED)) {
                JMSConsumer consumer = context.createConsumer(ORDERS);
                while (counts.size() < 100) {
                    Message message = consumer.receiveNoWait();
                    if (message != null) {
                        counts.add(message.getIntProperty("JMSXDeliveryCount"));
                        context.rollback();
                    }
                }
                return counts.size();
            }
        };

        FutureTask<Integer> elsewhere = new FutureTask<>(failing.apply(otherNode));
        new Thread(elsewhere).start();
        failing.apply(oneNode).call();
        elsewhere.get();

        assertThat(counts).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void aMessageThatANodeHadWhenItWasCutOffIsRedeliveredAtTheOther() throws Exception {
        other.createProducer().send(ORDERS, "had").send(ORDERS, "untouched");
        assertThat(one.createConsumer(ORDERS).receiveNoWait().getJMSRedelivered())
                .isFalse();

        try (Connection admin = DriverManager.getConnection(settings.get("store"), PostgresServer.USER, "");
                Statement statement = admin.createStatement()) {
            statement.execute(
                    "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE mode = 'RowShareLock' AND relation = '%s.conversation_group'::regclass"
                            .formatted(settings.get("schema")));
        }

        Map<String, Boolean> redelivered = new HashMap<>();
        JMSConsumer consumer = other.createConsumer(ORDERS);
        for (int i = 0; i < 2; i++) {
            Message message = consumer.receive(JmsTest.PATIENCE);
            redelivered.put(JmsTest.text(message), message.getJMSRedelivered());
        }
        assertThat(redelivered).isEqualTo(Map.of("had", true, "untouched", false));
    }

    @Test
    void clientIdsSubscriptionsAndTemporaryQueuesAreKnownToBoth() {
        one.setClientID("shop");
        assertThatThrownBy(() -> other.setClientID("shop")).isInstanceOf(InvalidClientIDRuntimeException.class);
        Queue replies = one.createTemporaryQueue();
        JMSConsumer news = one.createConsumer(NEWS);
        other.createProducer().send(NEWS, "rain").send(replies, "yes");
        assertThat(JmsTest.drain(news)).containsExactly("rain");
        assertThat(JmsTest.drain(one.createConsumer(replies))).containsExactly("yes");
    }

    @Test
    void aSubscriptionCannotBeRemovedUnderAnotherNodesConsumer() {
        JMSConsumer consumer = one.createSharedDurableConsumer(NEWS, "feed");
        assertThatThrownBy(() -> other.unsubscribe("feed")).hasMessageContaining("has a consumer");
        consumer.close();
        other.unsubscribe("feed");
        assertThatThrownBy(() -> one.unsubscribe("feed")).isInstanceOf(InvalidDestinationRuntimeException.class);
    }
}
