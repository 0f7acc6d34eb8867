package dev.parley.amqp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.amqp.RawClient.Got;
import dev.parley.jms.ParleyQueue;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.TransactionRolledBackRuntimeException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.qpid.jms.JmsQueue;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.amqp.messaging.AmqpValue;
import org.apache.qpid.proton.amqp.messaging.Rejected;
import org.apache.qpid.proton.amqp.transport.DeliveryState;
import org.apache.qpid.proton.engine.EndpointState;
import org.apache.qpid.proton.engine.Receiver;
import org.apache.qpid.proton.engine.Sender;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each limit, in a heap of 256 MB. After each, another connection must still be served. */
@Tag("limits")
class AmqpLimitsTest extends AmqpTest {
    private static final int LARGEST = (int) (Runtime.getRuntime().maxMemory() / 32);

    private JMSContext bystander;

    @BeforeEach
    void connectBystander() {
        assertThat(Runtime.getRuntime().maxMemory()).isLessThanOrEqualTo(256L << 20);
        bystander = remote(JMSContext.AUTO_ACKNOWLEDGE);
        bystander.start();
    }

    @AfterEach
    void theBystanderIsServed() {
        bystander.createProducer().send(new JmsQueue("bystander"), "still there");
        assertThat(text(next(bystander.createConsumer(new JmsQueue("bystander")))))
                .isEqualTo("still there");
    }

    @Test
    void anEndlessMessageIsRefusedAtTheLimit() {
        RawClient client = raw();
        Sender link = client.sender("orders");
        client.await(() -> link.getCredit() > 0);
        link.delivery(new byte[1]);
        byte[] part = new byte[1 << 20];

        for (int sent = 0; sent <= LARGEST; sent += part.length) {
            link.send(part, 0, part.length);
            client.flush();
        }

        assertThat(client.closed(link).getDescription()).contains("more than " + LARGEST + " bytes", "maxBodySize");
        assertThat(link.getRemoteMaxMessageSize().intValue()).isEqualTo(LARGEST);
        assertThat(client.send(client.sender("orders"), RawClient.text("next"))).isInstanceOf(Accepted.class);
    }

    @Test
    void manyOfTheLargestMessagesPassAtOnce() throws Exception {
        byte[] message = dataOf(LARGEST - 100);
        List<Future<DeliveryState>> sends = IntStream.range(0, 24)
                .mapToObj(count -> threads.submit(() -> {
                    try (RawClient client = raw()) {
                        return client.outcomeOf(client.startWithoutCopy(client.sender("orders"), message));
                    }
                }))
                .toList();
        for (Future<DeliveryState> send : sends) {
            assertThat(send.get()).isInstanceOf(Accepted.class);
        }

        RawClient client = raw();
        Receiver link = client.receiver("orders", 24);
        for (int count = 0; count < 24; count++) {
            Got got = client.next(link);
            assertThat(got.bytes().length).isGreaterThan(message.length);
            client.accept(got);
        }
    }

    @Test
    void anIdleConnectionKeepsNothingOfItsLastText() {
        String text = "x".repeat(LARGEST / 2);
        for (int count = 0; count < 70; count++) {
            local.createProducer().send(ORDERS, text);
            RawClient client = raw();
            Got got = client.next(client.receiver("orders", 1));
            assertThat(got.bytes().length).isGreaterThan(text.length());
            client.accept(got);
        }
    }

    @Test
    void manyOfTheLargestListsPassAtOnce() throws Exception {
        // An empty map has three bytes, and takes the most heap for its size.
        int maps = LARGEST / 8 / 3 - 10;
        ByteBuffer list = ByteBuffer.allocate(12 + 3 * maps)
                .put(new byte[] {0, 0x53, 0x77, (byte) 0xD0})
                .putInt(4 + 3 * maps)
                .putInt(maps);
        while (list.hasRemaining()) {
            list.put(new byte[] {(byte) 0xC1, 1, 0});
        }
        byte[] message = list.array();
        List<Future<Integer>> clients = IntStream.range(0, 6)
                .mapToObj(count -> threads.submit(() -> {
                    try (RawClient client = raw()) {
                        assertThat(client.send(client.sender("list" + count), message))
                                .isInstanceOf(Accepted.class);
                        return client.next(client.receiver("list" + count, 1)).bytes().length;
                    }
                }))
                .toList();

        for (Future<Integer> received : clients) {
            assertThat(received.get()).isGreaterThan(message.length);
        }
    }

    @Test
    void aClientThatCannotBeReadLosesItsGroupsAndNotItsSends() {
        serveWith("amqpIdleTimeout", "1000");
        send(ORDERS, "held");
        send(new ParleyQueue("full"), "first");
        broker.definitions().execute("ALTER QUEUE [full] WITH MAX_MESSAGES = 1");
        RawClient client = raw();
        Receiver holding = client.receiver("orders", 1);
        client.next(holding);
        Sender link = client.sender("full");
        byte[] message = dataOf(LARGEST - 100);
        for (int count = 0; count < 5; count++) {
            client.startWithoutCopy(link, message).settle();
        }

        assertThat(client.closed(holding).getDescription()).contains("waited for room");
        assertThat(text(next(ORDERS))).isEqualTo("held");
        broker.definitions().execute("ALTER QUEUE [full] WITH MAX_MESSAGES = 10");
        client.await(() -> broker.views().queue("full").stream().count() == 6);
        serveWith();
        connectBystander();
    }

    @Test
    void consumersThatDoNotReadHoldLittleMemoryAndFewMessages() {
        byte[] body = new byte[1 << 20];
        IntStream.range(0, 400).forEach(count -> local.createProducer().send(ORDERS, body));
        for (int count = 0; count < 8; count++) {
            raw().receiver("orders", 1_000);
        }

        RawClient client = raw();
        Receiver link = client.receiver("orders", 200);
        for (int count = 0; count < 200; count++) {
            client.accept(client.next(link));
        }
    }

    @Test
    void aBodyThatIsNestedTooDeepIsRejected() {
        RawClient client = raw();
        Sender link = client.sender("orders");
        Object value = 1;
        for (int depth = 0; depth < 30; depth++) {
            value = List.of(value);
        }
        assertThat(client.send(link, RawClient.encodeSections(List.of(new AmqpValue(value)))))
                .isInstanceOf(Accepted.class);
        byte[] described = new byte[300_001];
        for (int at = 0; at < 300_000; at += 3) {
            System.arraycopy(new byte[] {0, 0x53, 0x77}, 0, described, at, 3);
        }
        described[300_000] = 0x40;

        for (byte[] message : List.of(
                RawClient.encodeSections(List.of(new AmqpValue(List.of(List.of(List.of(value)))))),
                described,
                new byte[300_000])) {
            assertThat(refusal(client.send(link, message))).contains("nested more than 32 deep");
        }
    }

    @Test
    void aBodyThatWouldSwellIsRejected() {
        RawClient client = raw();
        Sender link = client.sender("orders");
        ByteBuffer nulls = ByteBuffer.allocate(LARGEST / 2)
                .put(new byte[] {0, 0x53, 0x77, (byte) 0xD0})
                .putInt(LARGEST / 2 - 8)
                .putInt(LARGEST / 2 - 12);
        Arrays.fill(nulls.array(), 12, nulls.capacity(), (byte) 0x40);
        byte[] emptyArray = ByteBuffer.allocate(13)
                .put(new byte[] {0, 0x53, 0x77, (byte) 0xF0})
                .putInt(5)
                .putInt(Integer.MAX_VALUE)
                .put((byte) 0x40)
                .array();
        byte[] claimsMore = ByteBuffer.allocate(8)
                .put(new byte[] {0, 0x53, 0x75, (byte) 0xB0})
                .putInt(Integer.MAX_VALUE)
                .array();
        byte[] goesBack = ByteBuffer.allocate(8)
                .put(new byte[] {0, 0x53, 0x75, (byte) 0xB0})
                .putInt(-8)
                .array();

        assertThat(refusal(client.send(link, nulls.array()))).contains("the limit for those is " + LARGEST / 8);
        for (byte[] message : List.of(emptyArray, claimsMore, goesBack)) {
            assertThat(refusal(client.send(link, message))).contains("not valid AMQP");
        }
    }

    @Test
    void propertiesAreLimited() {
        JMSProducer producer = bystander.createProducer().setProperty("note", "x".repeat(24_000));
        producer.send(ORDERS, "fits");

        assertThatThrownBy(() -> producer.setProperty("more", "x".repeat(1_000)).send(ORDERS, "too many"))
                .hasMessageContaining("the limit is 24576");
    }

    @Test
    void aTransactionIsLimited() {
        JMSContext context = remote(JMSContext.SESSION_TRANSACTED, "jms.forceSyncSend=true");
        byte[] body = new byte[1 << 20];

        assertThatThrownBy(() -> IntStream.range(0, 40)
                        .forEach(count -> context.createProducer().send(ORDERS, body)))
                .hasMessageContaining("Commit more often");

        assertThatThrownBy(context::commit).isInstanceOf(TransactionRolledBackRuntimeException.class);
        IntStream.range(0, 20).forEach(count -> context.createProducer().send(ORDERS, body));
        context.commit();
        assertThat(failures("orders")).hasSize(20);
    }

    @Test
    void aFrameThatIsTooLargeOrMalformedClosesItsConnectionAndFreesItsLocks() {
        byte[] transferOnNoLink = {0, 0, 0, 16, 2, 0, 0, 0, 0, 0x53, 0x14, (byte) 0xC0, 3, 1, 0x52, 99};
        List<byte[]> frames = List.of(
                new byte[] {0x7F, 0, 0, 0, 2, 0, 0, 0},
                new byte[] {0, 0, 0, 12, 2, 0, 0, 0, 0, 0x53, 0x12, 0x7F},
                transferOnNoLink);
        for (byte[] frame : frames) {
            send(ORDERS, "a:1");
            RawClient client = raw();
            client.next(client.receiver("orders", 1));

            client.write(frame);

            assertThat(client.closed(client.connection).getDescription()).isNotEmpty();
            assertThat(text(next(ORDERS))).isEqualTo("a:1");
        }
    }

    @Test
    void linksAreLimited() {
        RawClient client = raw();
        List<Receiver> links =
                Stream.generate(() -> client.receiver("orders", 1)).limit(511).toList();

        assertThat(client.closed(client.sender("orders")).getDescription())
                .contains("its limit of 512 sessions and links");

        for (Receiver link : links.subList(0, 2)) {
            link.close();
            client.closed(link);
        }
        assertThat(client.send(client.sender("replies"), RawClient.text("fits")))
                .isInstanceOf(Accepted.class);
    }

    @Test
    void connectionsAreLimited() throws IOException {
        List<RawClient> clients = Stream.generate(this::raw).limit(255).toList();
        clients.forEach(client -> client.receiver("orders", 10));

        RawClient refused = raw();

        assertThat(refused.closed(refused.connection).getDescription())
                .contains("its limit of 256 connections", "amqpMaxConnections");
        clients.get(0).close();
        await().until(() -> raw().session.getRemoteState() == EndpointState.ACTIVE);
    }

    @Test
    void aClientHasTenSecondsToSignOnAndMayThenTakeItsTime() throws IOException {
        JMSContext lateUser = remote(JMSContext.AUTO_ACKNOWLEDGE);
        RawClient silent = keep(new RawClient(server.address()));

        silent.socket.setSoTimeout(30_000);
        silent.socket.getInputStream().readAllBytes();

        assertThat(log).anyMatch(line -> line.contains("has not signed on within 10 seconds"));
        lateUser.createProducer().send(ORDERS, "late");
        assertThat(waiting(ORDERS)).containsExactly("late");
    }

    private static byte[] dataOf(int size) {
        return ByteBuffer.allocate(size + 8)
                .put(new byte[] {0, 0x53, 0x75, (byte) 0xB0})
                .putInt(size)
                .array();
    }

    private static String refusal(DeliveryState state) {
        return ((Rejected) state).getError().getDescription();
    }
}
