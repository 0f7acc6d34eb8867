package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import dev.parley.admin.EndpointInfo;
import dev.parley.testing.Allocation;
import jakarta.jms.Destination;
import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatRuntimeException;
import jakarta.jms.Queue;
import jakarta.jms.ResourceAllocationRuntimeException;
import jakarta.jms.TemporaryQueue;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;

@Tag("every-store")
class QueueTest extends JmsTest {
    @Test
    void messagesComeByPriorityThenInOrderAndLeaveNothingBehind() {
        send(ORDERS, "a", "b");
        context.createProducer()
                .setPriority(9)
                .send(ORDERS, "urgent")
                .setPriority(0)
                .send(ORDERS, "idle");
        send(ORDERS, "c");
        assertThat(drain(ORDERS)).containsExactly("urgent", "a", "b", "c", "idle");
        assertThat(endpoints()).isZero();
    }

    @Test
    void aDelayedMessageLetsOthersPassAndAnExpiredOneNeverComes() throws JMSException {
        context.createProducer().setDeliveryDelay(3_600_000).send(ORDERS, "later");
        context.createProducer()
                .setTimeToLive(3_000_000)
                .setProperty("brief", true)
                .send(ORDERS, "stale");
        send(ORDERS, "now");
        assertThat(drain(context.createConsumer(ORDERS, "brief IS NULL"))).containsExactly("now");
        advance(Duration.ofHours(1));
        Message later = next(ORDERS);
        assertThat(text(later)).isEqualTo("later");
        assertThat(later.getJMSDeliveryTime() - later.getJMSTimestamp()).isEqualTo(3_600_000);
        await().until(() -> endpoints() == 0);
    }

    @Test
    void aFullQueueRefusesASendAndCountsDelayedMessages() {
        broker.definitions()
                .execute("CREATE QUEUE Small WITH MAX_MESSAGES = 2; CREATE SERVICE small ON QUEUE Small ([DEFAULT])");
        ParleyQueue small = new ParleyQueue("small");
        context.createProducer().setDeliveryDelay(3_600_000).send(small, "later");
        JMSContext transacted = context(JMSContext.SESSION_TRANSACTED);
        transacted.createProducer().send(small, "fits");

        assertRefused(
                        ResourceAllocationRuntimeException.class,
                        () -> transacted.createProducer().send(small, "refused"))
                .hasMessageContaining("MAX_MESSAGES = 2")
                .hasFieldOrPropertyWithValue("errorCode", "40006");
        transacted.commit();

        assertThat(drain(small)).containsExactly("fits");
        send(small, "next");
        assertThat(drain(small)).containsExactly("next");
    }

    @Test
    void aQuotaInBytesCountsPropertiesAndDelayedMessagesUntilTheyAreReceived() {
        broker.definitions()
                .execute("CREATE QUEUE Small WITH MAX_BYTES = 3000; CREATE SERVICE small ON QUEUE Small ([DEFAULT])");
        ParleyQueue small = new ParleyQueue("small");
        context.createProducer()
                .setDeliveryDelay(3_600_000)
                .setProperty("padding", "x".repeat(2000))
                .send(small, "later");

        assertRefused(ResourceAllocationRuntimeException.class, () -> send(small, "x".repeat(1000)))
                .hasMessageContaining("MAX_BYTES = 3000");
        advance(Duration.ofHours(1));
        broker.engine().sweeper().finish();
        assertRefused(ResourceAllocationRuntimeException.class, () -> send(small, "x".repeat(1000)));

        assertThat(drain(small)).containsExactly("later");
        send(small, "x".repeat(2500));
    }

    @Test
    void messagesWithTheSameDelayKeepTheirOrder() {
        List<String> texts = sendDelayedGroup();
        advance(Duration.ofHours(1));
        broker.engine().sweeper().finish();
        assertThat(drain(ORDERS)).isEqualTo(texts);
    }

    @Test
    void delayedMessagesKeepTheirOrderWhileTheirGroupIsTakenAndLetGo() {
        List<String> texts = sendDelayedGroup();
        JMSConsumer consumer = context.createConsumer(ORDERS);
        advance(Duration.ofHours(1));
        List<String> received = new CopyOnWriteArrayList<>();
        while (received.size() < texts.size()) {
            received.addAll(drain(consumer));
        }
        assertThat(received).isEqualTo(texts);
    }

    @Test
    void aMessageThatIsDueWhenItCommitsDoesNotOvertakeAnEarlierOne() {
        JMSContext sender = context(JMSContext.SESSION_TRANSACTED);
        sender.createProducer().setDeliveryDelay(3_600_000).send(ORDERS, "first");
        sender.commit();
        sender.createProducer().setDeliveryDelay(3_600_000).send(ORDERS, "second");
        advance(Duration.ofHours(1));
        sender.commit();
        assertThat(List.of(text(next(ORDERS)), text(next(ORDERS)))).containsExactly("first", "second");
    }

    private List<String> sendDelayedGroup() {
        List<String> texts = IntStream.range(0, 300).mapToObj(n -> "m" + n).toList();
        JMSContext sender = context(JMSContext.SESSION_TRANSACTED);
        texts.forEach(text -> sender.createProducer()
                .setDeliveryDelay(3_600_000)
                .setProperty("JMSXGroupID", "a")
                .send(ORDERS, text));
        sender.commit();
        return texts;
    }

    @Test
    void aBrowserShowsWhatASelectorWouldTakeAndTakesNothing() throws JMSException {
        IntStream.range(0, 4)
                .forEach(n -> context.createProducer().setProperty("n", n).send(ORDERS, "m" + n));
        Enumeration<?> shown = context.createBrowser(ORDERS, "n >= 2").getEnumeration();
        assertThat(Collections.list(shown).stream().map(message -> text((Message) message)))
                .containsExactly("m2", "m3");
        assertThat(drain(context.createConsumer(ORDERS, "n >= 2"))).containsExactly("m2", "m3");
        assertThat(drain(ORDERS)).containsExactly("m0", "m1");
    }

    @Test
    void aLargeMessageIsSelectedByItsPropertiesAndArrivesWhole() {
        byte[] body = new byte[5 << 20];
        new Random(5).nextBytes(body);
        context.createProducer().send(ORDERS, body).setProperty("wanted", true).send(ORDERS, body);
        JMSConsumer consumer = context.createConsumer(ORDERS, "wanted");
        assertThat(Arrays.mismatch(consumer.receiveBodyNoWait(byte[].class), body))
                .isEqualTo(-1);
        assertThat(consumer.receiveNoWait()).isNull();
        assertRefused(
                        JMSRuntimeException.class,
                        () -> context.createProducer()
                                .setProperty("long", "x".repeat(70_000))
                                .send(ORDERS, "a"))
                .hasMessageContaining("headers");
    }

    @Test
    void namesAndGroupsMayHoldOddCharacters() {
        Queue queue = new ParleyQueue("a 'b' [c]:\\=#\n\u00e9?d");
        String odd = queue + "\0";
        JMSContext transacted = context(JMSContext.SESSION_TRANSACTED);
        JMSConsumer subscriber = transacted.createSharedDurableConsumer(new ParleyTopic(odd), odd);
        context.createProducer()
                .setProperty("JMSXGroupID", odd)
                .send(queue, odd)
                .send(new ParleyTopic(odd), odd);
        assertThat(drain(queue)).containsExactly(odd);
        for (int attempt = 0; attempt < 10; attempt++) {
            assertThat(subscriber.receiveBody(String.class, PATIENCE)).isEqualTo(odd);
            transacted.rollback();
            advance(Duration.ofSeconds(30));
        }
        assertThat(text(next(DEAD_LETTERS))).isEqualTo(odd);
        assertRefused(InvalidDestinationRuntimeException.class, () -> send(new ParleyQueue(odd), "a"))
                .hasMessageContaining("NUL");
    }

    @Test
    void aTransactionSendsAndReceivesAllOrNothing() throws JMSException {
        Queue receipts = new ParleyQueue("receipts");
        JMSContext transacted = context(JMSContext.SESSION_TRANSACTED);
        send(ORDERS, "a");
        for (int attempt = 1; attempt <= 2; attempt++) {
            transacted.rollback();
            Message order;
            try (JMSConsumer consumer = transacted.createConsumer(ORDERS)) {
                order = consumer.receiveNoWait();
            }
            assertThat(order.getIntProperty("JMSXDeliveryCount")).isEqualTo(attempt);
            assertThat(order.getJMSRedelivered()).isEqualTo(attempt > 1);
            transacted.createProducer().send(receipts, "r" + attempt);
            assertThat(drain(ORDERS)).isEmpty();
            assertThat(drain(receipts)).isEmpty();
        }
        transacted.commit();
        assertThat(drain(receipts)).containsExactly("r2");
        assertThat(endpoints()).isZero();
    }

    @Test
    void aClientAcknowledgesAllItHasHadAndRecoversTheRest() throws JMSException {
        JMSContext client = context(JMSContext.CLIENT_ACKNOWLEDGE);
        JMSConsumer consumer = client.createConsumer(ORDERS);
        send(ORDERS, "a", "b", "c", "d");
        Message first = consumer.receiveNoWait();
        consumer.receiveNoWait();
        first.acknowledge();
        assertThat(drain(consumer)).containsExactly("c", "d");
        client.createProducer().send(ORDERS, "e");
        client.recover();
        assertThat(drain(consumer)).containsExactly("c", "d", "e");
        client.close();
        assertThat(next(ORDERS).getIntProperty("JMSXDeliveryCount")).isEqualTo(3);
        assertRefused(IllegalStateException.class, first::acknowledge);
    }

    @Test
    void aGroupHasOneOwnerAndKeepsItsOrderAcrossARollback() {
        Stream.of("a1", "a2", "b1", "a3")
                .forEach(text -> context.createProducer()
                        .setProperty("JMSXGroupID", text.substring(0, 1))
                        .send(ORDERS, text));
        JMSContext owner = context(JMSContext.SESSION_TRANSACTED);
        assertThat(owner.createConsumer(ORDERS).receiveBodyNoWait(String.class)).isEqualTo("a1");
        assertThat(drain(ORDERS)).containsExactly("b1");
        owner.rollback();
        assertThat(drain(ORDERS)).containsExactly("a1", "a2", "a3");
    }

    @Test
    void aGroupWaitsBehindADelayedRedelivery() {
        Stream.of("a1", "a2", "b1")
                .forEach(text -> context.createProducer()
                        .setProperty("JMSXGroupID", text.substring(0, 1))
                        .send(ORDERS, text));
        broker.definitions()
                .execute("ALTER QUEUE orders WITH POISON_MESSAGE_HANDLING (STATUS = ON, BACKOFF = 3600000)");
        JMSContext owner = context(JMSContext.SESSION_TRANSACTED);
        owner.createConsumer(ORDERS).receiveNoWait();
        owner.rollback();
        assertThat(drain(ORDERS)).containsExactly("b1");
        advance(Duration.ofHours(1));
        assertThat(List.of(text(next(ORDERS)), text(next(ORDERS)))).containsExactly("a1", "a2");
    }

    @Test
    void aListenerHasItsMessagesIdsInTheLoggingContext() throws Exception {
        send(ORDERS, "one");
        EndpointInfo stored = broker.engine().views().endpoints().page(1).rows().get(0);
        CompletableFuture<Map<String, String>> seen = new CompletableFuture<>();

        context.createConsumer(ORDERS).setMessageListener(message -> seen.complete(MDC.getCopyOfContextMap()));

        assertThat(seen.get())
                .isEqualTo(Map.of(
                        "parley.handle",
                        stored.handle().toString(),
                        "parley.group",
                        stored.groupId().toString(),
                        "parley.conversation",
                        stored.conversationId().toString()));
    }

    @Test
    void aMessageThatFailsTenTimesGoesToTheDeadLetterQueue() throws JMSException {
        List<String> heard = new CopyOnWriteArrayList<>();
        send(ORDERS, "poison", "sound");
        context(JMSContext.AUTO_ACKNOWLEDGE).createConsumer(ORDERS).setMessageListener(message -> {
            heard.add(text(message));
            if (text(message).equals("poison")) {
                throw new IllegalArgumentException("no");
            }
        });
        JMSConsumer deadLetters = context.createConsumer(DEAD_LETTERS);
        Message dead = await().until(
                        () -> {
                            advance(Duration.ofSeconds(30));
                            return deadLetters.receiveNoWait();
                        },
                        Objects::nonNull);
        assertThat(List.of(text(dead), dead.getJMSDestination())).containsExactly("poison", ORDERS);
        await().until(() -> heard.contains("sound"));
        assertThat(Collections.frequency(heard, "poison")).isEqualTo(10);
    }

    @Test
    void competingListenersGetEachMessageOnceAndEachGroupInOrder() {
        Map<Character, List<Integer>> heard = new ConcurrentHashMap<>();
        for (int i = 0; i < 3; i++) {
            context(JMSContext.DUPS_OK_ACKNOWLEDGE)
                    .createConsumer(ORDERS)
                    .setMessageListener(message -> heard.computeIfAbsent(
                                    text(message).charAt(0), unused -> new CopyOnWriteArrayList<>())
                            .add(Integer.valueOf(text(message).substring(1))));
        }
        List<Integer> numbers = IntStream.range(0, 20).boxed().toList();
        numbers.forEach(n -> Stream.of("a", "b")
                .forEach(group -> context.createProducer()
                        .setProperty("JMSXGroupID", group)
                        .send(ORDERS, group + n)));
        await().until(() -> endpoints() == 0);
        assertThat(heard).containsOnly(entry('a', numbers), entry('b', numbers));
    }

    @Test
    void aBodyOfTheWrongTypeIsPutBackOnlyIfTheSessionAcknowledgesByItself() throws JMSException {
        send(ORDERS, "a", "b");
        assertRefused(
                MessageFormatRuntimeException.class,
                () -> context.createConsumer(ORDERS).receiveBody(Integer.class));
        Message again = next(ORDERS);
        assertThat(List.of(text(again), again.getJMSRedelivered())).containsExactly("a", false);
        JMSConsumer client = context(JMSContext.CLIENT_ACKNOWLEDGE).createConsumer(ORDERS);
        assertRefused(MessageFormatRuntimeException.class, () -> client.receiveBody(Integer.class));
        assertThat(client.receiveNoWait()).isNull();
    }

    @Test
    void aTemporaryQueueBelongsToItsConnection() throws JMSException {
        JMSContext owner = context(JMSContext.AUTO_ACKNOWLEDGE);
        TemporaryQueue replies = owner.createTemporaryQueue();
        owner.createProducer().setJMSReplyTo(replies).send(ORDERS, "?");
        Destination replyTo = next(ORDERS).getJMSReplyTo();
        send(replyTo, "!", "unread");
        assertThat(owner.createConsumer(replies).receiveBodyNoWait(String.class))
                .isEqualTo("!");
        assertRefused(InvalidDestinationRuntimeException.class, () -> context.createConsumer(replyTo));
        assertRefused(JMSException.class, ((TemporaryQueue) replyTo)::delete);
        assertRefused(JMSException.class, replies::delete).hasMessageContaining("has a consumer");
        owner.close();
        assertRefused(InvalidDestinationRuntimeException.class, () -> send(replyTo, "late"));
        await().until(() -> endpoints() == 0);
    }

    @Test
    void aQueueThatCannotBeCreatedIsRefusedWithTheRemedy() throws IOException {
        defineServices();
        Map.of(
                        "server",
                        "differs only in case",
                        "ServerQueue",
                        "broker-queue:ServerQueue",
                        "x".repeat(129),
                        "Shorten",
                        "Server",
                        "DEFAULT",
                        "broker-queue:ServerQueue",
                        "only be read",
                        "dialog:7",
                        "UUID",
                        "Server?contract=Talk",
                        "'from' is missing",
                        "Server?from=Client&life=1",
                        "'life' is unknown")
                .forEach((name, remedy) -> assertRefused(
                                InvalidDestinationRuntimeException.class, () -> send(new ParleyQueue(name), "a"))
                        .hasMessageContaining(remedy));
        JMSContext strict = keep(factory(Map.of("autoCreate", "false"), false).createContext());
        assertRefused(InvalidDestinationRuntimeException.class, () -> strict.createConsumer(ORDERS))
                .hasMessageContaining("autoCreate");
    }

    @Test
    void aBrowserReadsNoLargeBodyThatItsSelectorRejects() throws JMSException {
        int size = 512 << 10;
        IntStream.range(0, 16)
                .forEach(n -> context.createProducer().setProperty("n", n).send(ORDERS, new byte[size]));
        context.createProducer().setProperty("n", 16).send(ORDERS, "wanted");
        Enumeration<?> browsed = context.createBrowser(ORDERS, "n = 16").getEnumeration();
        Iterator<?> shown = browsed.asIterator();

        List<Object> found = new ArrayList<>();

        assertThat(Allocation.of(() -> found.add(shown.next()))).isLessThan(8L * size);
        assertThat(text((Message) found.get(0))).isEqualTo("wanted");
    }
}
