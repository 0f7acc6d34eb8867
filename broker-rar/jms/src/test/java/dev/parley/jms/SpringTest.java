package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.Dialog;
import jakarta.jms.ConnectionFactory;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jms.connection.CachingConnectionFactory;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.jms.listener.DefaultMessageListenerContainer;
import org.springframework.jms.listener.adapter.MessageListenerAdapter;

class SpringTest extends JmsTest {
    /** Knows nothing of JMS. Its first call fails if it is told so. */
    public static final class Shouter {
        private final AtomicBoolean failing;

        Shouter(boolean failsOnce) {
            failing = new AtomicBoolean(failsOnce);
        }

        public String handleMessage(String text) {
            if (failing.getAndSet(false)) {
                throw new IllegalArgumentException("Not yet.");
            }
            return text.toUpperCase(Locale.ROOT);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTemplateAsksAndAContainerAnswers(boolean caching) {
        CachingConnectionFactory cached = new CachingConnectionFactory(factory);
        keep(cached::destroy);
        ConnectionFactory connections = caching ? cached : factory;
        serve(connections, "orders", caching);
        JmsTemplate template = new JmsTemplate(connections);
        template.setReceiveTimeout(PATIENCE);
        assertThat(text(template.sendAndReceive("orders", session -> session.createTextMessage("tea"))))
                .isEqualTo("TEA");
        template.convertAndSend("other", Map.of("size", 2));
        assertThat(template.receiveAndConvert("other")).isEqualTo(Map.of("size", 2));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aContainerAnswersANativeInitiator(boolean transacted) {
        broker.definitions().execute("""
                CREATE MESSAGE TYPE Ask; CREATE MESSAGE TYPE Answer; CREATE CONTRACT Asking (Ask SENT BY INITIATOR, Answer SENT BY TARGET);
                CREATE QUEUE Q; CREATE SERVICE Asker ON QUEUE Q; CREATE SERVICE Shouter ON QUEUE Q (Asking)""");
        serve(factory, "Shouter", transacted);
        Dialog dialog = nativeSession()
                .dialog()
                .from("Asker")
                .to("Shouter")
                .on("Asking")
                .begin();
        dialog.send("Ask", "tea");
        assertThat(text(next(new ParleyQueue("Asker")))).isEqualTo("TEA");
        dialog.end();
        await().until(() -> endpoints() == 0);
    }

    private void serve(ConnectionFactory connections, String queue, boolean transacted) {
        DefaultMessageListenerContainer container = new DefaultMessageListenerContainer();
        container.setConnectionFactory(connections);
        container.setDestinationName(queue);
        container.setSessionTransacted(transacted);
        container.setConcurrency("2");
        container.setMessageListener(new MessageListenerAdapter(new Shouter(transacted)));
        container.afterPropertiesSet();
        container.start();
        keep(container::shutdown);
    }
}
