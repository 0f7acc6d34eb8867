package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.runtime.Parley;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlainJavaTest {
    @TempDir
    Path directory;

    @Test
    void aMessageOutlivesTheFactoryThatSentIt() {
        Map<String, String> settings = Map.of("store", directory.toString());
        try (ParleyJmsConnectionFactory factory = new ParleyJmsConnectionFactory(settings);
                JMSContext context = factory.createContext()) {
            context.createProducer().setProperty("size", 2).send(new ParleyQueue("orders"), "tea");
        }
        try (ParleyJmsConnectionFactory factory = new ParleyJmsConnectionFactory(settings);
                JMSContext context = factory.createContext()) {
            assertThat(context.createConsumer(new ParleyQueue("orders"), "size > 1")
                            .receiveBodyNoWait(String.class))
                    .isEqualTo("tea");
        }
    }

    @Test
    void anOptionComesFromASystemPropertyUnlessItIsGiven() {
        System.setProperty("parley.clientId", "outside");
        try (Parley parley = Parley.open(directory);
                JMSContext one = new ParleyJmsConnectionFactory(parley).createContext();
                JMSContext other =
                        new ParleyJmsConnectionFactory(parley, Map.of("clientId", "given")).createContext()) {
            assertThat(List.of(one.getClientID(), other.getClientID())).containsExactly("outside", "given");
            assertThatThrownBy(() -> new ParleyJmsConnectionFactory(parley, Map.of("autoCreate", "no")))
                    .hasMessageContaining("'autoCreate' is 'no'");
        } finally {
            System.clearProperty("parley.clientId");
        }
    }

    @Test
    void aListenerHearsATopic() {
        List<Message> heard = new CopyOnWriteArrayList<>();
        try (Parley parley = Parley.open(directory);
                JMSContext context = new ParleyJmsConnectionFactory(parley).createContext()) {
            context.createConsumer(new ParleyTopic("news")).setMessageListener(heard::add);
            context.createProducer().send(new ParleyTopic("news"), "rain");
            await().until(() -> heard.size() == 1);
        }
    }
}
