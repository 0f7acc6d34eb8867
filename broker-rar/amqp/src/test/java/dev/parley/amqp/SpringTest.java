package dev.parley.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.jms.support.JmsErrors;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.TextMessage;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.jms.connection.CachingConnectionFactory;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.jms.listener.DefaultMessageListenerContainer;
import org.springframework.jms.listener.SessionAwareMessageListener;

/** Spring's template and listener container, on Qpid JMS. */
@Tag("every-store")
class SpringTest extends AmqpTest {
    @Test
    void aTransactedContainerAnswersEachRequestOnceAndKeepsGroupsInOrder() {
        CachingConnectionFactory factory = new CachingConnectionFactory(qpid(""));
        keep(factory::destroy);
        Set<String> failedOnce = ConcurrentHashMap.newKeySet();
        DefaultMessageListenerContainer container = new DefaultMessageListenerContainer();
        container.setConnectionFactory(qpid(""));
        container.setDestinationName("orders");
        container.setSessionTransacted(true);
        container.setConcurrency("4");
        container.setReceiveTimeout(100);
        container.setErrorHandler(error -> {});
        container.setMessageListener((SessionAwareMessageListener<TextMessage>) (request, session) -> {
            try (MessageProducer replies = session.createProducer(REPLIES)) {
                replies.send(session.createTextMessage(request.getText()));
            }
            if (request.getText().endsWith("3") && failedOnce.add(request.getText())) {
                throw new IllegalArgumentException("Once.");
            }
        });
        container.afterPropertiesSet();
        container.start();
        keep(container::destroy);
        JmsTemplate template = new JmsTemplate(factory);
        template.setReceiveTimeout(PATIENCE);
        List<String> groups = List.of("a:", "b:", "c:", "d:", "e:");

        IntStream.range(0, 12)
                .forEach(number ->
                        groups.forEach(group -> template.convertAndSend("orders", group + number, message -> {
                            message.setStringProperty("JMSXGroupID", group);
                            return message;
                        })));

        List<String> replies = Stream.generate(() -> (String) template.receiveAndConvert("replies"))
                .limit(60)
                .toList();
        for (String group : groups) {
            assertThat(replies).filteredOn(reply -> reply.startsWith(group)).containsExactly(numbered(group, 12));
        }
        awaitWaiting(ORDERS);
        awaitWaiting(REPLIES);
    }

    @Test
    void aTemplateSendsARequestAndGetsItsReply() throws Exception {
        local.createConsumer(ORDERS)
                .setMessageListener(request -> local.createProducer()
                        .send(JmsErrors.unchecked(request::getJMSReplyTo), "re " + text(request)));
        JmsTemplate template = new JmsTemplate(qpid(""));
        template.setReceiveTimeout(PATIENCE);

        Message reply = template.sendAndReceive("orders", session -> session.createTextMessage("request"));

        assertThat(text(reply)).isEqualTo("re request");
    }
}
