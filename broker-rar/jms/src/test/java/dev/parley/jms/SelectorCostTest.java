package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.Dialog;
import dev.parley.OutgoingMessage;
import dev.parley.testing.Allocated;
import jakarta.jms.Destination;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A receive costs the same however many messages it has no use for. */
@Tag("every-store")
class SelectorCostTest extends JmsTest {

    private static final int FEW = 100;

    private int replies;

    @Test
    void aReplyIsFoundByItsIdsWithoutReadingTheOthers() {
        assertFlat(() -> {
            for (String selector : List.of(
                    "JMSCorrelationID = '%1$s'",
                    "'%1$s' = JMSCorrelationID AND n >= 0",
                    "JMSCorrelationID IN ('none', '%1$s')",
                    "JMSMessageID = '%2$s'",
                    "(JMSMessageID IN ('%2$s', 'ID:none') OR JMSCorrelationID = 'none') AND n >= 0")) {
                String correlation = "reply " + replies++;
                String id = send(ORDERS, correlation, producer -> producer.setJMSCorrelationID(correlation));
                assertThat(select(ORDERS, selector.formatted(correlation, id))).containsExactly(correlation);
            }
        });
    }

    @Test
    void anotherSelectorReadsOnlyNewArrivals() {
        assertFlat(() -> {
            send(ORDERS, "mine", producer -> producer.setProperty("region", "north"));
            assertThat(select(ORDERS, "region = 'north'")).containsExactly("mine");
        });
    }

    @Test
    void aReceiveDoesNotReadWhatAnotherSessionHasNotAcknowledged() {
        JMSConsumer slow = context(JMSContext.CLIENT_ACKNOWLEDGE).createConsumer(ORDERS);
        long[] costs = new long[2];
        for (int round = 0; round < 2; round++) {
            int more = round == 0 ? FEW : 9 * FEW;
            fill(more + 10, producer -> producer);
            IntStream.range(0, more)
                    .forEach(i -> assertThat(slow.receiveNoWait()).isNotNull());
            costs[round] = Allocated.by(10, () -> next(ORDERS));
        }
        assertThat(costs[1]).isLessThan(2 * costs[0]);
    }

    @Test
    void aReceiveDoesNotReadWhatItsTransactionHasTakenFromTheSameGroup() {
        fill(6 * FEW, producer -> producer.setProperty("JMSXGroupID", "one"));
        JMSConsumer consumer = context(JMSContext.SESSION_TRANSACTED).createConsumer(ORDERS);
        Runnable receive = () -> assertThat(consumer.receiveNoWait()).isNotNull();

        long early = Allocated.by(FEW, receive);
        Allocated.by(4 * FEW, receive);

        assertThat(Allocated.by(FEW, receive)).isLessThan(2 * early);
    }

    @Test
    void aSelectorDoesNotReadABusyGroupAgainAfterEachOfItsMessages() {
        JMSContext owner = context(JMSContext.SESSION_TRANSACTED);
        JMSConsumer busy = owner.createConsumer(ORDERS, "n >= 0");
        Runnable turn = () -> {
            assertThat(busy.receiveNoWait()).isNotNull();
            assertThat(select(ORDERS, "n >= 0")).isEmpty();
            owner.commit();
        };
        long[] costs = new long[2];
        for (int round = 0; round < 2; round++) {
            fill(round == 0 ? 2 * FEW : 18 * FEW, producer -> producer.setProperty("JMSXGroupID", "one"));
            turn.run();
            costs[round] = Allocated.by(5, turn);
        }
        assertThat(costs[1]).isLessThan(2 * costs[0]);
    }

    @Test
    void everyKindOfMessageIsFoundByItsId() throws Exception {
        defineServices();
        Queue server = new ParleyQueue("Server");
        Dialog dialog =
                nativeSession().dialog().from("Client").to("Server").on("Talk").begin();
        dialog.send(OutgoingMessage.of("Request", "no id"));
        dialog.send(OutgoingMessage.of("Request", "own id").withHeader("JMSMessageID", "ID:mine"));
        String given = ((Message) context.createBrowser(server).getEnumeration().nextElement()).getJMSMessageID();
        String delayed = send(ORDERS, "delayed", producer -> producer.setDeliveryDelay(60_000));
        advance(Duration.ofMinutes(2));
        broker.engine().sweeper().finish();

        assertThat(select(server, "JMSMessageID = 'ID:mine'"))
                .as("it is behind another")
                .isEmpty();
        assertThat(select(server, "JMSMessageID = '" + given + "'")).containsExactly("no id");
        assertThat(select(server, "JMSMessageID = 'ID:mine'")).containsExactly("own id");
        assertThat(select(ORDERS, "JMSMessageID = '" + delayed + "'")).containsExactly("delayed");
    }

    @Test
    void aConsumerThatSelectsByIdStillEndsDialogs() throws Exception {
        defineServices();
        Dialog dialog =
                nativeSession().dialog().from("Client").to("Server").on("Talk").begin();
        dialog.send(OutgoingMessage.of("Request", "only").withHeader("JMSCorrelationID", "c"));
        dialog.end();

        assertThat(select(new ParleyQueue("Server"), "JMSCorrelationID = 'c'")).containsExactly("only");
        assertThat(endpoints()).isZero();
    }

    @Test
    void aSelectorGetsWhatAnUnparkedGroupHadHidden() {
        send(ORDERS, "bad", producer -> producer.setProperty("JMSXGroupID", "g"));
        send(ORDERS, "second", producer -> producer.setProperty("JMSXGroupID", "g"));
        broker.definitions()
                .execute("ALTER QUEUE orders WITH POISON_MESSAGE_HANDLING (ACTION = PARK, MAX_ATTEMPTS = 1)");
        JMSContext failing = context(JMSContext.SESSION_TRANSACTED);
        assertThat(failing.createConsumer(ORDERS).receiveBodyNoWait(String.class))
                .isEqualTo("bad");
        failing.rollback();
        assertThat(select(ORDERS, "n >= 0")).isEmpty();

        broker.engine().views().parkedGroups().stream()
                .forEach(parked -> broker.engine().repairs().retry(parked.id()));
        send(ORDERS, "third", producer -> producer.setProperty("JMSXGroupID", "g"));

        assertThat(select(ORDERS, "n >= 0")).containsExactly("bad", "second", "third");
    }

    private void assertFlat(Runnable work) {
        long[] costs = new long[2];
        for (int round = 0; round < 2; round++) {
            fill(round == 0 ? FEW : 9 * FEW, producer -> producer);
            work.run();
            costs[round] = Allocated.by(3, work);
        }
        assertThat(costs[1]).isLessThan(2 * costs[0]);
    }

    private void fill(int count, UnaryOperator<JMSProducer> options) {
        JMSContext filling = context(JMSContext.SESSION_TRANSACTED);
        for (int i = 0; i < count; i++) {
            options.apply(filling.createProducer()
                            .setJMSCorrelationID("other " + i)
                            .setProperty("n", i))
                    .send(ORDERS, "other");
        }
        filling.commit();
    }

    /** Returns the message's id. */
    private String send(Destination to, String text, UnaryOperator<JMSProducer> options) {
        Message message = context.createTextMessage(text);
        options.apply(context.createProducer().setProperty("n", 0)).send(to, message);
        try {
            return message.getJMSMessageID();
        } catch (JMSException e) {
            throw new AssertionError(e);
        }
    }

    private List<String> select(Destination from, String selector) {
        try (JMSConsumer consumer = context.createConsumer(from, selector)) {
            return drain(consumer);
        }
    }
}
