package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.Dialog;
import dev.parley.jms.provider.AbstractXAConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.JMSSecurityRuntimeException;
import jakarta.jms.Queue;
import java.io.IOException;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PermissionTest extends JmsTest {
    private JMSContext shop;

    @BeforeEach
    void signOn() {
        execute("CREATE LOGIN shop WITH PASSWORD = 'tea'; CREATE USER shop FOR LOGIN shop");
        shop = keep(factory.createContext("shop", "tea"));
    }

    @Test
    void sendingNeedsSendAndReadingNeedsReceive() {
        JMSProducer producer = shop.createProducer();
        assertDenied("create JMS queue 'orders'", () -> producer.send(ORDERS, "no"));
        send(ORDERS, "first");
        assertDenied("GRANT SEND ON SERVICE::[orders] TO [shop]", () -> producer.send(ORDERS, "no"));
        assertDenied("GRANT RECEIVE ON", () -> shop.createConsumer(ORDERS));
        assertDenied("GRANT SELECT ON", () -> shop.createBrowser(ORDERS));

        execute("GRANT SEND ON SERVICE::orders TO shop; GRANT RECEIVE ON orders TO shop");
        producer.send(ORDERS, "second");
        JMSConsumer consumer = shop.createConsumer(ORDERS);
        assertThat(consumer.receiveBody(String.class, PATIENCE)).isEqualTo("first");
        execute("REVOKE RECEIVE ON orders FROM shop");
        assertDenied("GRANT RECEIVE ON", consumer::receiveNoWait);
        assertThat(drain(ORDERS)).containsExactly("second");
    }

    @Test
    void anotherServicesDialogIsOutOfReachAndAFailedOneStillLeavesADeadLetter() throws IOException {
        defineServices();
        Dialog client = nativeSession().dialog().from("Client").to("Server").begin();
        Queue dialog = new ParleyQueue("dialog:" + client.handle());
        assertDenied("ClientQueue", () -> shop.createProducer().send(dialog, "no"));
        assertDenied("ClientQueue", () -> shop.createConsumer(dialog).receive(PATIENCE));

        client.send("DEFAULT", "on a contract that the server does not accept");
        execute("GRANT RECEIVE ON ClientQueue TO shop");
        shop.createConsumer(new ParleyQueue("Client")).setMessageListener(message -> {});
        assertThat(text(next(DEAD_LETTERS))).contains("8408");
    }

    @Test
    void aConnectionThatGivesNoUserHasTheFactorys() {
        AbstractXAConnectionFactory asShop = factory(Map.of("jmsUser", "shop", "jmsPassword", "tea"), false);
        JMSContext implied = keep(asShop.createContext());
        assertDenied("User 'shop'", () -> implied.createConsumer(ORDERS));
        assertRefused(JMSSecurityException.class, () -> asShop.createXAConnection("shop", "coffee"))
                .hasMessageNotContaining("coffee");

        execute("GRANT PUBLISH, SUBSCRIBE ON TOPIC::news TO shop");
        JMSConsumer news = implied.createConsumer(NEWS);
        shop.createProducer().send(NEWS, "rain");
        assertThat(news.receiveBody(String.class, PATIENCE)).isEqualTo("rain");
    }

    private void execute(String statements) {
        broker.definitions().execute(statements);
    }

    private static void assertDenied(String words, ThrowingCallable call) {
        assertRefused(JMSSecurityRuntimeException.class, call).hasMessageContaining(words);
    }
}
