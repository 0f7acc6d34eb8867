package dev.parley.amqp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.parley.admin.ClientInfo;
import dev.parley.admin.ClientInfo.Consumer;
import dev.parley.admin.ClientInfo.Consumer.Kind;
import dev.parley.admin.LockHolder;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.monitor.ClientFigures;
import dev.parley.tsql.keys.Credential;
import dev.parley.tsql.keys.EncryptedKeys;
import dev.parley.tsql.keys.SelfSignedCertificate;
import jakarta.jms.JMSContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.messaging.Rejected;
import org.apache.qpid.proton.amqp.messaging.Source;
import org.apache.qpid.proton.engine.Receiver;
import org.apache.qpid.proton.engine.Sender;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("every-store")
class ClientViewsTest extends AmqpTest {
    @Test
    void aClientShowsWithWhatItHasOpenUntilItLeaves() throws Exception {
        RawClient client = raw();
        Sender sender = client.sender("orders");
        client.closed(client.sender("dialog:no-handle"));
        List.of("a", "b", "c").forEach(text -> client.send(sender, RawClient.text(text)));
        Receiver link = client.receiver("orders", 2);
        client.accept(client.next(link));
        client.next(link);
        Binary transaction = client.declare();

        await().untilAsserted(() -> assertThat(only())
                .extracting(
                        ClientInfo::address,
                        ClientInfo::login,
                        ClientInfo::containerId,
                        ClientInfo::cipher,
                        ClientInfo::messagesSent,
                        ClientInfo::messagesReceived,
                        ClientInfo::producers,
                        ClientInfo::openTransactions)
                .containsExactly(
                        "127.0.0.1:" + client.socket.getLocalPort(),
                        "app",
                        client.connection.getContainer(),
                        Optional.empty(),
                        3L,
                        2L,
                        1,
                        1));
        await().untilAsserted(() -> assertThat(only().consumers())
                .extracting(Consumer::credit, Consumer::unsettled, Consumer::delivered)
                .containsExactly(tuple(0L, 1, 2L)));
        broker.definitions().execute("""
                IF NOT EXISTS (SELECT * FROM parley.client_connections
                    WHERE login_name = 'app' AND messages_sent = 3 AND consumers = 1 AND unsettled_messages = 1)
                THROW 50000, 'The client has no row.', 1""");

        client.discharge(transaction, false);
        sender.close();
        link.close();
        client.closed(sender);
        client.closed(link);
        assertThat(only())
                .extracting(
                        ClientInfo::producers,
                        ClientInfo::openTransactions,
                        ClientInfo::consumers,
                        ClientInfo::messagesReceived)
                .containsExactly(0, 0, List.of(), 2L);

        client.close();
        await().until(() -> broker.views().clients().isEmpty());
    }

    @Test
    void eachKindOfConsumerSaysWhatItReads() throws Exception {
        defineServices();
        String handle = keep(broker.session(null))
                .dialog()
                .from("Client")
                .to("Server")
                .on("Talk")
                .begin()
                .handle()
                .toString();
        JMSContext context =
                remote(JMSContext.AUTO_ACKNOWLEDGE, "jms.clientID=" + "c".repeat(1_500) + "&jms.prefetchPolicy.all=7");
        context.createConsumer(ORDERS, "color = 'red'");
        context.createSharedConsumer(NEWS, "daily");
        context.createConsumer(context.createQueue("dialog:" + handle));
        raw().receiver("orders", 0, link -> ((Source) link.getSource()).setDistributionMode(Symbol.valueOf("copy")));

        assertThat(broker.views().clients()).extracting(ClientInfo::containerId).contains("c".repeat(1_000) + "...");
        await().untilAsserted(() -> assertThat(broker.views().clients())
                .flatExtracting(ClientInfo::consumers)
                .extracting(
                        Consumer::kind,
                        Consumer::address,
                        row -> row.subscription().orElse(""),
                        row -> row.queue().orElse(""),
                        row -> row.selector().orElse(""),
                        Consumer::credit)
                .containsExactlyInAnyOrder(
                        tuple(Kind.QUEUE, "orders", "", "[dbo].[orders]", "color = 'red'", 7L),
                        tuple(Kind.TOPIC, "news", "daily", "[sys].[mailboxes]", "", 7L),
                        tuple(Kind.DIALOG, handle, "", "", "", 7L),
                        tuple(Kind.BROWSER, "orders", "", "", "", 0L)));
    }

    @Test
    void aClientOverTlsShowsItsCipher() throws Exception {
        Credential own = new SelfSignedCertificate("localhost", null, null).generate(Instant.now());
        Path file = Files.write(
                directory.resolve("tls.p12"), EncryptedKeys.writePkcs12(own.certificate(), own.privateKey(), "secret"));
        serveWith("amqpKeyStore", file.toString(), "amqpKeyStorePassword", "secret");
        String address = "amqps://localhost:%d?transport.trustStoreLocation=%s&transport.trustStorePassword=secret"
                .formatted(server.address().getPort(), file);

        keep(new JmsConnectionFactory("app", PASSWORD, address).createConnection())
                .start();

        assertThat(only().cipher().orElseThrow()).startsWith("TLS_");
    }

    @Test
    void whatThePortTurnsAwayIsCounted() {
        server.close();
        assertThat(figures()).isEmpty();
        serveWith("amqpMaxConnections", "1");
        RawClient client = raw();
        Sender sender = client.sender("orders");
        broker.definitions().execute("ALTER QUEUE orders WITH MAX_MESSAGES = 1");

        client.send(sender, RawClient.text("fits"));
        assertThat(client.send(sender, RawClient.text("too many"))).isInstanceOf(Rejected.class);
        raw();
        keep(new RawClient(server.address())).signOn("app", "wrong");

        assertThat(figures()).contains(new ClientFigures(1, 0, Map.of(), 0, 0, 1, 1, 1));
    }

    @Test
    void aConsumerThatWaitsForAStoreConnectionIsCounted() {
        serveWith("store", "jdbc:postgresql:unused", "maxConnections", "2");
        send(ORDERS, "first", "second");
        RawClient first = raw();
        RawClient.Got got = first.next(first.receiver("orders", 1));
        RawClient second = raw();
        Receiver waiting = second.receiver("orders", 1);

        await().untilAsserted(() ->
                assertThat(figures()).contains(new ClientFigures(2, 2, Map.of("[dbo].[orders]", 2L), 1, 1, 0, 0, 0)));

        first.accept(got);
        second.next(waiting);
        assertThat(figures().orElseThrow().waitingConsumers()).isZero();
    }

    @Test
    void eachHolderIsNamedByItsClientAndStartsAfreshWhenThatSettles() {
        send(ORDERS, "a:1", "a:2");
        send(REPLIES, "in no group");
        RawClient grouped = raw();
        Receiver link = grouped.receiver("orders", 2);
        RawClient.Got got = grouped.next(link);
        RawClient plain = raw();
        plain.next(plain.receiver("replies", 1));

        await().untilAsserted(() -> assertThat(List.of(holderOf(grouped), holderOf(plain)))
                .allSatisfy(holder -> {
                    assertThat(holder.description()).doesNotContain("thread");
                    assertThat(holder.groups()).hasSize(1);
                }));

        Instant settled = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        grouped.accept(got);
        grouped.next(link);
        await().untilAsserted(() -> assertThat(holderOf(grouped).since()).isAfterOrEqualTo(settled));
    }

    @Test
    void aQueueCountsAsReadWhileAConsumerWithNoCreditIsAttached() {
        RawClient client = raw();
        Receiver link = client.receiver("orders", 0);
        int queue = broker.engine()
                .catalogs()
                .current()
                .queue(QualifiedName.parse("orders"))
                .id();

        advance(Duration.ofHours(1));
        long now = broker.engine().clock().millis();
        assertThat(broker.engine().readership().lastRead().get(queue)).isGreaterThanOrEqualTo(now);

        link.close();
        client.closed(link);
        assertThat(broker.engine().readership().lastRead()).doesNotContainKey(queue);
    }

    private ClientInfo only() {
        assertThat(broker.views().clients()).hasSize(1);
        return broker.views().clients().get(0);
    }

    private LockHolder holderOf(RawClient client) {
        String name = "the AMQP client 'app' at 127.0.0.1:" + client.socket.getLocalPort();
        List<LockHolder> holders = broker.views().lockHolders();
        return holders.stream()
                .filter(holder -> holder.description().startsWith(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError(name + " is not among " + holders));
    }

    private Optional<ClientFigures> figures() {
        return broker.engine().clients().figures();
    }
}
