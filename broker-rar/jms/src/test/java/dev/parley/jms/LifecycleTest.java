package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerException;
import dev.parley.jms.provider.ListenerOptions;
import dev.parley.jms.support.JmsErrors;
import jakarta.jms.CompletionListener;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.IllegalStateException;
import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.InvalidSelectorRuntimeException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.JMSSecurityRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules of the API that do not depend on the store. */
class LifecycleTest extends JmsTest {
    @Test
    void closingEndsAWaitingReceiveAndStoppingHoldsMessagesBack() throws Exception {
        JMSConsumer consumer = context.createConsumer(ORDERS);
        context.stop();
        send(ORDERS, "a");
        assertThat(consumer.receiveNoWait()).isNull();
        CompletableFuture<String> first = inBackground(() -> consumer.receiveBody(String.class));
        context.start();
        assertThat(first.get()).isEqualTo("a");
        CompletableFuture<Message> second = new CompletableFuture<>();
        Thread waiter = new Thread(() -> second.complete(consumer.receive()));
        waiter.start();
        await().until(() -> waiter.getState() == Thread.State.TIMED_WAITING);
        context.close();
        assertThat(second.get()).isNull();
        assertRefused(IllegalStateRuntimeException.class, consumer::receiveNoWait);
    }

    @Test
    void closingWaitsForAListenerWhichCanStillSend() throws Exception {
        JMSContext serving = context(JMSContext.AUTO_ACKNOWLEDGE);
        CompletableFuture<Thread> closer = new CompletableFuture<>();
        serving.createConsumer(ORDERS).setMessageListener(message -> {
            Thread closing = new Thread(serving::close);
            closing.start();
            await().until(() -> closing.getState() == Thread.State.WAITING);
            serving.createProducer().send(new ParleyQueue("receipts"), "r");
            closer.complete(closing);
        });
        send(ORDERS, "a", "b");
        closer.get().join();
        assertThat(drain(new ParleyQueue("receipts"))).containsExactly("r");
        assertThat(drain(ORDERS)).containsExactly("b");
    }

    @Test
    void aListenerMayCloseItsConsumerButNotStopOrCloseItsContext() throws Exception {
        JMSContext serving = context(JMSContext.AUTO_ACKNOWLEDGE);
        JMSConsumer consumer = serving.createConsumer(ORDERS);
        CompletableFuture<String> done = new CompletableFuture<>();
        consumer.setMessageListener(message -> {
            assertRefused(IllegalStateRuntimeException.class, serving::stop);
            assertRefused(IllegalStateRuntimeException.class, serving::close);
            consumer.close();
            done.complete(text(message));
        });
        send(ORDERS, "a", "b");
        assertThat(done.get()).isEqualTo("a");
        serving.close();
        assertThat(drain(ORDERS)).containsExactly("b");
    }

    @Test
    void completionsComeInOrderOnAnotherThreadAndBeforeTheCommit() {
        JMSContext transacted = context(JMSContext.SESSION_TRANSACTED);
        Thread sender = Thread.currentThread();
        List<String> completed = new CopyOnWriteArrayList<>();
        JMSProducer producer = transacted.createProducer().setAsync(new CompletionListener() {
            @Override
            public void onCompletion(Message message) {
                assertThat(Thread.currentThread()).isNotSameAs(sender);
                Stream.<Runnable>of(transacted::commit, transacted::rollback, transacted::close)
                        .forEach(call -> assertRefused(IllegalStateRuntimeException.class, call::run));
                completed.add(text(message));
            }

            @Override
            public void onException(Message message, Exception exception) {
                completed.add(exception.toString());
            }
        });
        producer.send(ORDERS, "a").send(ORDERS, "b").send(ORDERS, "c");
        transacted.commit();
        assertThat(completed).containsExactly("a", "b", "c").isEqualTo(drain(ORDERS));
    }

    @Test
    void theExceptionListenerHearsThatTheBrokerHasClosed() throws Exception {
        CompletableFuture<JMSException> heard = new CompletableFuture<>();
        context.setExceptionListener(heard::complete);
        context.createConsumer(ORDERS).setMessageListener(message -> {});
        broker.close();
        assertThat(heard.get().getMessage()).contains("closed");
    }

    @Test
    void contextsShareAConnectionUntilTheLastCloses() {
        JMSContext second = keep(context.createContext(JMSContext.AUTO_ACKNOWLEDGE));
        Queue temporary = context.createTemporaryQueue();
        send(temporary, "a");
        context.close();
        assertThat(drain(second.createConsumer(temporary))).containsExactly("a");
    }

    @Test
    void aContainerBarsWhatTheSpecificationBarsUnlessItIsLenient() throws JMSException {
        Connection strict = keep(factory(Map.of(), true).createConnection());
        assertRefused(JMSException.class, () -> strict.createSession(false, 77)).hasMessageContaining("mode is 77");
        assertRefused(JMSRuntimeException.class, () -> factory(Map.of(), true).createContext(99))
                .hasMessageContaining("mode is 99");
        Session session = strict.createSession();
        List.<JmsErrors.Action>of(
                        strict::createSession,
                        strict::stop,
                        () -> strict.setClientID("a"),
                        () -> strict.setExceptionListener(null),
                        () -> session.createConsumer(ORDERS).setMessageListener(null))
                .forEach(call ->
                        assertRefused(IllegalStateException.class, call::run).hasMessageContaining("lenient"));
        JMSContext managed = keep(factory(Map.of(), true).createContext(JMSContext.SESSION_TRANSACTED));
        assertThat(managed.getSessionMode()).isEqualTo(JMSContext.AUTO_ACKNOWLEDGE);
        assertRefused(JMSRuntimeException.class, () -> managed.createContext(JMSContext.AUTO_ACKNOWLEDGE));
        Connection lenient = keep(factory(Map.of("lenient", "true"), true).createConnection());
        assertThat(lenient.createSession()).isNotSameAs(lenient.createSession());
    }

    @Test
    void wrongArgumentsGetTheExceptionsThatTheSpecificationNames() throws JMSException {
        Session session = keep(factory.createConnection()).createSession();
        Message message = session.createMessage();
        assertRefused(
                UnsupportedOperationException.class,
                () -> session.createProducer(null).send(message));
        assertRefused(
                UnsupportedOperationException.class,
                () -> session.createProducer(ORDERS).send(ORDERS, message));
        assertRefused(
                InvalidDestinationException.class,
                () -> session.createProducer(null).send(null, message));
        assertRefused(
                MessageFormatException.class,
                () -> session.createProducer(ORDERS).send(null));
        assertRefused(
                IllegalArgumentException.class,
                () -> session.createProducer(ORDERS).send(message, null));
        assertRefused(
                JMSException.class, () -> session.createProducer(ORDERS).send(message, DeliveryMode.PERSISTENT, 10, 0));
        assertRefused(InvalidSelectorRuntimeException.class, () -> context.createConsumer(ORDERS, "a ="));
        assertRefused(JMSRuntimeException.class, () -> factory.createContext(9));
        assertRefused(JMSSecurityRuntimeException.class, () -> factory.createContext("nobody", "coffee"));
    }

    @ParameterizedTest
    @CsvSource({
        "destination,''",
        "destination,dialog:x",
        "destinationType,Pipe",
        "messageSelector,a = ",
        "acknowledgeMode,Never",
        "subscriptionDurability,Long",
        "shareSubscriptions,maybe",
        "selector,a"
    })
    void aWrongActivationPropertyIsNamed(String name, String value) {
        Map<String, String> properties = new HashMap<>(Map.of("destination", "orders"));
        properties.put(name, value);
        assertRefused(BrokerException.class, () -> ListenerOptions.parse(properties))
                .hasMessageContaining("'" + name + "'");
    }
}
