package dev.parley.amqp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.runtime.config.Settings;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.apache.qpid.proton.amqp.transport.AmqpError;
import org.apache.qpid.proton.amqp.transport.ErrorCondition;
import org.apache.qpid.proton.engine.EndpointState;
import org.apache.qpid.proton.engine.Receiver;
import org.apache.qpid.proton.engine.Sasl;
import org.junit.jupiter.api.Test;

class SignOnTest extends AmqpTest {
    @Test
    void thePortIsOffUnlessItIsSetAndThenOnLoopback() {
        assertThat(AmqpServer.start(broker, threads, Settings.resolve(Map.of("store", "unused"), null)))
                .isEmpty();
        assertThat(server.address().getAddress().getHostAddress()).isEqualTo("127.0.0.1");
        assertThatThrownBy(() -> serveWith("amqpAddress", "0.0.0.0"))
                .hasMessageContaining("passwords would cross the network in clear text. Set 'amqpKeyStore'");
        assertThatThrownBy(() ->
                        serveWith("amqpPort", String.valueOf(server.address().getPort())))
                .hasMessageContaining("Free the port, or change 'amqpPort'");
    }

    @Test
    void aWrongPasswordIsRefusedAndLoggedOnOneLine() {
        assertThatThrownBy(() ->
                        qpid("").createConnection("app\nINFO forged", "wrong").start())
                .isInstanceOf(JMSSecurityException.class);

        assertThat(log)
                .filteredOn(line -> line.contains("has failed to sign on"))
                .singleElement()
                .asString()
                .startsWith("WARN The AMQP client at 127.0.0.1:")
                .contains("Login failed for 'app INFO forged'")
                .doesNotContain("wrong");
    }

    @Test
    void aClientThatGoesOnAfterItsRefusalGetsNowhere() {
        send(ORDERS, "secret");
        RawClient client = keep(new RawClient(server.address()));
        assertThat(client.signOn("app", "wrong")).isEqualTo(Sasl.SaslOutcome.PN_SASL_AUTH);

        client.connection.open();
        client.session.open();
        client.awaitHangUp();

        assertThat(client.connection.getRemoteState()).isEqualTo(EndpointState.UNINITIALIZED);
    }

    @Test
    void thereIsNoAnonymousAccess() {
        RawClient anonymous = keep(new RawClient(server.address()));
        anonymous.transport.sasl().client();
        anonymous.transport.sasl().setMechanisms("ANONYMOUS");
        RawClient withoutSasl = keep(new RawClient(server.address()));

        for (RawClient client : List.of(anonymous, withoutSasl)) {
            client.transport.bind(client.connection);
            client.connection.open();
            client.awaitHangUp();
            assertThat(client.connection.getRemoteState()).isEqualTo(EndpointState.UNINITIALIZED);
        }

        assertThat(log).filteredOn(line -> line.contains("SASL PLAIN")).hasSize(2);
    }

    @Test
    void aClientHasItsUsersPermissionsForAsLongAsThatHasThem() {
        send(ORDERS, "first", "second");
        broker.definitions()
                .execute(
                        "CREATE LOGIN web WITH PASSWORD = 'pässword 🙂'; CREATE USER web FOR LOGIN web; GRANT RECEIVE ON orders TO web;");
        RawClient client = keep(new RawClient(server.address()).open("web", "pässword 🙂"));

        assertThat(client.closed(client.sender("new")))
                .extracting(ErrorCondition::getCondition)
                .isEqualTo(AmqpError.UNAUTHORIZED_ACCESS);
        assertThat(client.closed(client.receiver("topic://news", 1)).getDescription())
                .contains("User 'web' lacks");
        Receiver link = client.receiver("orders", 1);
        client.accept(client.next(link));
        broker.definitions().execute("REVOKE RECEIVE ON orders TO web");
        link.flow(1);

        assertThat(client.closed(link).getDescription()).contains("User 'web' lacks RECEIVE");
        assertThat(waiting(ORDERS)).containsExactly("second");
    }

    @Test
    void withAKeyStoreThePortSpeaksOnlyTls() throws Exception {
        Path keys = directory.resolve("amqp.p12");
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=localhost",
                        "-ext",
                        "SAN=IP:127.0.0.1",
                        "-storepass",
                        "changeit",
                        "-keystore",
                        keys.toString())
                .start();
        assertThat(keytool.waitFor()).isZero();
        serveWith("amqpKeyStore", keys.toString(), "amqpKeyStorePassword", "changeit");
        String secure = "amqps://127.0.0.1:%d?transport.trustStoreLocation=%s&transport.trustStorePassword=changeit"
                .formatted(server.address().getPort(), keys);

        try (JMSContext context = new JmsConnectionFactory("app", PASSWORD, secure).createContext()) {
            context.createProducer().send(ORDERS, new byte[1 << 20]);
            assertThat(next(context.createConsumer(ORDERS)).getBody(byte[].class))
                    .hasSize(1 << 20);
        }

        assertThatThrownBy(() -> qpid("").createConnection().start()).isInstanceOf(JMSException.class);
        await().untilAsserted(
                        () -> assertThat(log).anyMatch(line -> line.contains("Check that the client uses amqps")));
    }
}
