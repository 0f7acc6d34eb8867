package dev.parley.amqp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.parley.amqp.RawClient.Got;
import dev.parley.amqp.client.Conditions;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.amqp.messaging.Modified;
import org.apache.qpid.proton.amqp.messaging.Released;
import org.apache.qpid.proton.amqp.transport.AmqpError;
import org.apache.qpid.proton.amqp.transport.ConnectionError;
import org.apache.qpid.proton.amqp.transport.ErrorCondition;
import org.apache.qpid.proton.amqp.transport.ReceiverSettleMode;
import org.apache.qpid.proton.amqp.transport.SenderSettleMode;
import org.apache.qpid.proton.engine.Receiver;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a consumer's outcomes do outside a transaction. */
@Tag("every-store")
class OutcomeTest extends AmqpTest {
    @Test
    void eachOfManyUnsettledMessagesHasItsOwnOutcome() {
        send(ORDERS, "accepted", "held", "released", "rejected", "failed");
        RawClient client = raw();
        Receiver link = client.receiver("orders", 5);
        List<Got> got = Stream.generate(() -> client.next(link)).limit(5).toList();

        client.settle(got.get(4), failed());
        client.settle(got.get(3), Conditions.rejected(new ErrorCondition(AmqpError.DECODE_ERROR, "No such customer")));
        client.settle(got.get(2), Released.getInstance());
        client.accept(got.get(0));

        awaitWaiting(ORDERS, "held", "released", "rejected", "failed");
        await().untilAsserted(() -> assertThat(failures("orders")).containsExactly(0, 0, 1, 1));
        assertThat(broker.views().queue("orders").stream().flatMap(message -> message.lastFailure().stream()))
                .containsExactly(
                        "The AMQP client has rejected the message: No such customer",
                        "The AMQP client could not process the message.");
        Receiver other = client.receiver("orders", 5);
        assertThat(Stream.generate(() -> client.next(other)).limit(3))
                .extracting(Got::value, again -> again.message().getDeliveryCount())
                .containsExactlyInAnyOrder(tuple("released", 0L), tuple("rejected", 1L), tuple("failed", 1L));
        assertThat(client.drain(other))
                .as("the first link still has the message that it holds")
                .isEmpty();
    }

    @Test
    void aGroupHasOneUnsettledMessageAtATime() {
        send(ORDERS, "a:1", "a:2", "b:1", "a:3", "b:2");
        RawClient client = raw();
        Receiver link = client.receiver("orders", 10);
        Got first = client.next(link);
        assertThat(List.of(first.value(), client.next(link).value())).containsExactly("a:1", "b:1");
        assertThat(client.drain(link)).isEmpty();
        RawClient rival = raw();
        assertThat(rival.drain(rival.receiver("orders", 0))).isEmpty();

        client.settle(first, failed());
        link.flow(10);
        Got again = client.next(link);
        assertThat(again.value()).isEqualTo("a:1");
        assertThat(again.message().getGroupId()).isEqualTo("a");
        client.accept(again);

        assertThat(client.next(link).value()).isEqualTo("a:2");
        assertThat(client.drain(link)).isEmpty();
    }

    @Test
    void aDeepBacklogOfAnUnsettledGroupHidesNothingBehindIt() {
        send(ORDERS, numbered("a:", 300));
        send(ORDERS, "last");
        RawClient client = raw();
        Receiver link = client.receiver("orders", 400);
        Got got = client.next(link);

        assertThat(client.next(link).value()).isEqualTo("last");

        for (int number = 1; number < 300; number++) {
            client.accept(got);
            got = client.next(link);
            assertThat(got.value()).isEqualTo("a:" + number);
        }
    }

    @Test
    void aLostConnectionCountsAgainstItsOldestMessageAlone() throws Exception {
        send(ORDERS, "a:1", "b:1", "a:2");
        RawClient client = raw();
        Receiver link = client.receiver("orders", 10);
        client.next(link);
        client.next(link);

        client.close();

        await().untilAsserted(() -> assertThat(failures("orders")).containsExactly(1, 0, 0));
        Map<String, Integer> deliveries = new LinkedHashMap<>();
        for (int i = 0; i < 3; i++) {
            Message again = next(ORDERS);
            deliveries.put(text(again), again.getIntProperty("JMSXDeliveryCount"));
        }
        assertThat(deliveries).isEqualTo(Map.of("a:1", 2, "b:1", 2, "a:2", 1));
        assertThat(deliveries.keySet()).containsSubsequence("a:1", "a:2");
    }

    @Test
    void whatWasFetchedAheadIsAsNewAfterAnOrderlyClose() throws Exception {
        send(ORDERS, numbered("m", 20));
        JMSContext context = remote(JMSContext.AUTO_ACKNOWLEDGE);

        for (int number = 0; number < 20; number++) {
            try (JMSConsumer consumer = context.createConsumer(ORDERS)) {
                Message message = next(consumer);
                assertThat(text(message)).isEqualTo("m" + number);
                assertThat(message.getJMSRedelivered()).isFalse();
            }
        }

        assertThat(waiting(ORDERS)).isEmpty();
    }

    @Test
    void aClientMayReceiveManyBeforeItAcknowledges() throws Exception {
        send(ORDERS, numbered("m", 120));
        JMSContext context = remote(JMSContext.CLIENT_ACKNOWLEDGE);
        JMSConsumer consumer = context.createConsumer(ORDERS);

        assertThat(texts(consumer, 120)).containsExactly(numbered("m", 120));
        assertThat(waiting(ORDERS)).hasSize(120);
        context.acknowledge();

        awaitWaiting(ORDERS);
    }

    @Test
    void closingASessionCountsAgainstWhatItsApplicationHasSeen() {
        send(ORDERS, "seen", "fetched ahead");
        JMSContext context = remote(JMSContext.CLIENT_ACKNOWLEDGE);
        next(context.createConsumer(ORDERS));

        context.close();

        assertThat(failures("orders")).containsExactly(1, 0);
    }

    @Test
    void aListenerThatKeepsFailingSendsItsMessageToTheDeadLettersAndItsGroupGoesOn() throws Exception {
        send(ORDERS, "a:bad", "a:good");
        broker.definitions().execute("ALTER QUEUE orders WITH POISON_MESSAGE_HANDLING (MAX_ATTEMPTS = 3, BACKOFF = 1)");
        List<String> handled = new CopyOnWriteArrayList<>();

        remote(JMSContext.AUTO_ACKNOWLEDGE).createConsumer(ORDERS).setMessageListener(message -> {
            handled.add(text(message));
            if (text(message).equals("a:bad")) {
                throw new IllegalArgumentException("It is bad.");
            }
        });

        await().untilAsserted(() -> assertThat(handled).containsExactly("a:bad", "a:bad", "a:bad", "a:bad", "a:good"));
        Message letter = next(remote(JMSContext.AUTO_ACKNOWLEDGE).createConsumer(DEAD_LETTERS));
        assertThat(text(letter)).isEqualTo("a:bad");
        assertThat(letter.getStringProperty("JMS_SSB_DeadService")).isEqualTo("orders");
    }

    @Test
    void aMessageThatIsTriedAloneIsNotStarvedByAConsumerThatAlwaysHasOthers() {
        send(ORDERS, "bad");
        send(ORDERS, numbered("m", 2_000));
        broker.definitions().execute("ALTER QUEUE orders WITH POISON_MESSAGE_HANDLING (BACKOFF = 1)");
        RawClient client = raw();
        Receiver link = client.receiver("orders", 3);
        Deque<Got> held = new ArrayDeque<>();
        int attempts = 0;

        for (int count = 0; attempts < 3; count++) {
            assertThat(count).as("the messages that went ahead").isLessThan(1_500);
            held.addAll(client.drain(link));
            link.flow(2);
            Got oldest = held.poll();
            if (oldest != null) {
                attempts += oldest.value().equals("bad") ? 1 : 0;
                client.settle(oldest, oldest.value().equals("bad") ? failed() : Accepted.getInstance());
            }
        }
    }

    @Test
    void aConsumerThatMustMakeWayForAMessageThatIsTriedAloneLocksNoOthers() {
        send(ORDERS, "bad");
        broker.definitions().execute("ALTER QUEUE orders WITH POISON_MESSAGE_HANDLING (BACKOFF = 1)");
        JMSContext failing = keep(local.createContext(JMSContext.SESSION_TRANSACTED));
        for (int attempt = 0; attempt < 2; attempt++) {
            try (JMSConsumer consumer = failing.createConsumer(ORDERS)) {
                next(consumer);
            }
            failing.rollback();
        }
        advance(Duration.ofSeconds(1));
        local.createProducer().setPriority(9).setProperty("JMSXGroupID", "a").send(ORDERS, "first");
        send(ORDERS, numbered("a:", 100));
        send(ORDERS, numbered("m", 50));
        RawClient client = raw();
        Receiver link = client.receiver("orders", 0);

        assertThat(client.drain(link)).extracting(Got::value).containsExactly("first");
        assertThat(client.drain(link)).isEmpty();

        assertThat(texts(local.createConsumer(ORDERS), 51)).containsOnlyOnce(numbered("m", 50));
    }

    @Test
    void aClientThatDoesNotSettleHearsWhenItsOutcomeIsStored() {
        send(ORDERS, "first", "second");
        RawClient client = raw();
        Receiver link =
                client.receiver("orders", 2, receiver -> receiver.setReceiverSettleMode(ReceiverSettleMode.SECOND));
        Got got = client.next(link);

        got.delivery().disposition(Accepted.getInstance());

        assertThat(client.outcomeOf(got.delivery())).isInstanceOf(Accepted.class);
        assertThat(waiting(ORDERS)).containsExactly("second");
    }

    @Test
    void aPresettledMessageIsGoneWhenItArrives() {
        send(ORDERS, "first", "second");
        RawClient client = raw();

        Got got = client.next(client.receiver("orders", 1, link -> link.setSenderSettleMode(SenderSettleMode.SETTLED)));

        assertThat(got.delivery().remotelySettled()).isTrue();
        assertThat(waiting(ORDERS)).containsExactly("second");
    }

    @Test
    void aSilentClientLosesItsLocks() {
        serveWith("amqpIdleTimeout", "500");
        send(ORDERS, "a:1", "a:2");
        RawClient client = raw();
        client.next(client.receiver("orders", 5));

        assertThat(text(next(ORDERS))).isEqualTo("a:1");

        assertThat(client.closed(client.connection).getDescription())
                .contains("Nothing has come from the client for 500 ms", "amqpIdleTimeout");
    }

    @Test
    void anOperatorCanTakeAGroupFromAClient() {
        send(ORDERS, "a:1");
        RawClient client = raw();
        Receiver link = client.receiver("orders", 5);
        Got got = client.next(link);

        broker.repairs()
                .rollBackHolder(broker.views().lockHolders().stream()
                        .flatMap(holder -> holder.groups().stream())
                        .findFirst()
                        .orElseThrow());
        client.accept(got);

        assertThat(client.closed(link).getDescription()).contains("rolled back");
        assertThat(text(next(ORDERS))).isEqualTo("a:1");
    }

    @Test
    void aConsumerWaitsWhileItsQueueIsDisabled() {
        send(ORDERS, "first");
        broker.definitions().execute("ALTER QUEUE orders WITH STATUS = OFF");
        JMSConsumer consumer = remote(JMSContext.AUTO_ACKNOWLEDGE).createConsumer(ORDERS);
        assertThat(consumer.receiveNoWait()).isNull();

        broker.definitions().execute("ALTER QUEUE orders WITH STATUS = ON");

        assertThat(text(next(consumer))).isEqualTo("first");
    }

    @Test
    void theBrokersStopStoresTheOutcomesAndBlamesNothing() throws Exception {
        send(ORDERS, "accepted", "unsettled");
        RawClient client = raw();
        Receiver link = client.receiver("orders", 2);
        Got first = client.next(link);
        client.next(link);
        client.accept(first);
        client.sender("orders");

        server.close();

        assertThat(client.closed(client.connection))
                .extracting(ErrorCondition::getCondition)
                .isEqualTo(ConnectionError.CONNECTION_FORCED);
        assertThat(failures("orders")).containsExactly(0);
        assertThat(next(ORDERS).getJMSRedelivered()).isTrue();
    }

    static Modified failed() {
        Modified failed = new Modified();
        failed.setDeliveryFailed(true);
        return failed;
    }
}
