package dev.parley.amqp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.parley.amqp.RawClient.Got;
import dev.parley.jms.support.JmsErrors;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.TransactionRolledBackRuntimeException;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.qpid.jms.JmsQueue;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.amqp.messaging.Rejected;
import org.apache.qpid.proton.amqp.transaction.TransactionErrors;
import org.apache.qpid.proton.amqp.transport.DeliveryState;
import org.apache.qpid.proton.amqp.transport.ErrorCondition;
import org.apache.qpid.proton.engine.Receiver;
import org.apache.qpid.proton.engine.Sender;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("every-store")
class TransactionTest extends AmqpTest {
    @Test
    void aReceiveAndItsReplyCommitTogether() throws Exception {
        send(ORDERS, "first", "second");
        JMSContext context = remote(JMSContext.SESSION_TRANSACTED);
        JMSConsumer consumer = context.createConsumer(ORDERS);

        context.createProducer().send(REPLIES, "undone " + text(next(consumer)));
        context.rollback();
        assertThat(failures("orders")).containsExactly(1, 0);
        List<Message> again = List.of(next(consumer), next(consumer));
        context.createProducer().send(REPLIES, "done");
        assertThat(waiting(REPLIES)).isEmpty();
        context.commit();

        assertThat(again)
                .extracting(AmqpTest::text, message -> JmsErrors.unchecked(message::getJMSRedelivered))
                .containsExactlyInAnyOrder(tuple("first", true), tuple("second", false));
        assertThat(waiting(ORDERS)).isEmpty();
        assertThat(waiting(REPLIES)).containsExactly("done");
    }

    @Test
    void aTransactionGetsSeveralOfAGroupAndARollbackKeepsTheirOrder() {
        send(ORDERS, numbered("a:", 6));
        JMSContext context = remote(JMSContext.SESSION_TRANSACTED);
        JMSConsumer consumer = context.createConsumer(ORDERS);

        assertThat(texts(consumer, 3)).containsExactly("a:0", "a:1", "a:2");
        context.rollback();
        assertThat(texts(consumer, 2)).containsExactly("a:0", "a:1");
        context.commit();
        assertThat(waiting(ORDERS)).containsExactly("a:2", "a:3", "a:4", "a:5");
        assertThat(texts(consumer, 4)).containsExactly("a:2", "a:3", "a:4", "a:5");
        context.commit();

        assertThat(waiting(ORDERS)).isEmpty();
    }

    @Test
    void aMessageThatWasFetchedAheadOfARollbackCannotGoFirst() {
        send(ORDERS, "a:1", "a:2");
        RawClient client = raw();
        Binary first = client.declare();
        Receiver link = client.receiver("orders", 10);
        client.accept(client.next(link), first);
        Got ahead = client.next(link);
        client.discharge(first, true);

        Binary second = client.declare();
        client.accept(ahead, second);

        assertThat(refusal(client.discharge(second, false))).contains("before a rollback");
        assertThat(client.closed(link).getDescription()).contains("Attach again");
        assertThat(List.of(text(next(ORDERS)), text(next(ORDERS)))).containsExactly("a:1", "a:2");
    }

    @Test
    void theMessagesOfSeveralConsumersCommitOrFailAsOne() {
        Queue payments = new JmsQueue("payments");
        send(ORDERS, "order 1", "order 2");
        send(payments, "p:1", "p:2", "p:3");
        send(REPLIES, "fills it");
        broker.definitions().execute("ALTER QUEUE replies WITH MAX_MESSAGES = 1");
        JMSContext context = remote(JMSContext.SESSION_TRANSACTED);
        JMSConsumer orders = context.createConsumer(ORDERS);
        JMSConsumer paid = context.createConsumer(payments);

        next(orders);
        texts(paid, 2);
        context.commit();
        assertThat(waiting(ORDERS)).containsExactly("order 2");
        assertThat(waiting(payments)).containsExactly("p:3");
        next(orders);
        next(paid);
        context.createProducer().send(REPLIES, "too many");

        assertThatThrownBy(context::commit)
                .isInstanceOf(TransactionRolledBackRuntimeException.class)
                .hasMessageContaining("Queue [dbo].[replies] is full");
        assertThat(failures("orders"))
                .as("a full queue is not the message's fault")
                .containsExactly(0);
        assertThat(List.of(text(next(orders)), text(next(paid)))).containsExactly("order 2", "p:3");
        assertThat(waiting(REPLIES)).containsExactly("fills it");
    }

    @Test
    void aRefusedSendKeepsItsTransactionFromCommitting() {
        RawClient client = raw();
        Binary transaction = client.declare();
        Sender link = client.sender("orders");

        client.start(link, RawClient.encode(RawClient.text("good")), transaction);
        client.start(link, new byte[] {1, 2, 3}, transaction);

        assertThat(refusal(client.discharge(transaction, false))).contains("not valid AMQP");
        assertThat(waiting(ORDERS)).isEmpty();
        assertThat(((Rejected) client.discharge(transaction, false)).getError())
                .extracting(ErrorCondition::getCondition)
                .isEqualTo(TransactionErrors.UNKNOWN_ID);
    }

    @Test
    void aLostConnectionRollsBackAndBlamesOnlyWhatWasAccepted() throws IOException {
        send(ORDERS, "accepted", "fetched ahead");
        RawClient client = raw();
        Binary transaction = client.declare();
        Receiver link = client.receiver("orders", 10);
        client.accept(client.next(link), transaction);
        client.next(link);
        client.outcomeOf(
                client.start(client.sender("replies"), RawClient.encode(RawClient.text("reply")), transaction));

        client.close();

        await().untilAsserted(() -> assertThat(failures("orders")).containsExactly(1, 0));
        assertThat(List.of(text(next(ORDERS)), text(next(ORDERS))))
                .containsExactlyInAnyOrder("accepted", "fetched ahead");
        assertThat(waiting(REPLIES)).isEmpty();
    }

    @Test
    void whatIsAcceptedOutsideTheTransactionDoesNotShareItsFate() {
        send(ORDERS, "before", "inside", "meanwhile");
        RawClient client = raw();
        Receiver link = client.receiver("orders", 3);
        List<Got> got = Stream.generate(() -> client.next(link)).limit(3).toList();
        Binary transaction = client.declare();

        client.accept(got.get(0));
        client.accept(got.get(1), transaction);
        client.accept(got.get(2));
        client.discharge(transaction, true);

        awaitWaiting(ORDERS, "inside");
    }

    @Test
    void aLinkMayBeClosedBeforeItsTransactionCommits() {
        send(ORDERS, "first", "second");
        RawClient client = raw();
        Binary transaction = client.declare();
        Receiver link = client.receiver("orders", 2);
        client.accept(client.next(link), transaction);
        client.next(link);
        link.close();
        client.closed(link);

        assertThat(client.discharge(transaction, false)).isInstanceOf(Accepted.class);

        assertThat(text(next(ORDERS))).isEqualTo("second");
        assertThat(waiting(ORDERS)).isEmpty();
    }

    @Test
    void aPoisonMessageDoesNotTakeItsBatchWithIt() {
        send(ORDERS, "good 1", "bad", "good 2", "good 3");
        broker.definitions().execute("ALTER QUEUE orders WITH POISON_MESSAGE_HANDLING (MAX_ATTEMPTS = 4, BACKOFF = 1)");
        JMSContext context = remote(JMSContext.SESSION_TRANSACTED);
        JMSConsumer consumer = context.createConsumer(ORDERS);

        await().until(() -> {
            List<String> batch = Stream.generate(consumer::receiveNoWait)
                    .takeWhile(Objects::nonNull)
                    .map(AmqpTest::text)
                    .toList();
            if (batch.contains("bad")) {
                context.rollback();
            } else {
                context.commit();
            }
            return waiting(ORDERS).isEmpty();
        });

        assertThat(waiting(DEAD_LETTERS)).containsExactly("bad");
    }

    private static String refusal(DeliveryState state) {
        ErrorCondition error = ((Rejected) state).getError();
        assertThat(error.getDescription()).startsWith("The transaction is rolled back.");
        return error.getDescription();
    }
}
