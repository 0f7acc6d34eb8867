package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.ReceivedMessage;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSException;
import java.time.Duration;
import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CamelTest extends JmsTest {
    private ProducerTemplate template;

    @BeforeEach
    void startRoutes() throws Exception {
        broker.definitions().execute("""
                CREATE MESSAGE TYPE Ask; CREATE MESSAGE TYPE Answer; CREATE CONTRACT Asking (Ask SENT BY INITIATOR, Answer SENT BY TARGET);
                CREATE QUEUE Answers; CREATE SERVICE Asker ON QUEUE Answers; CREATE QUEUE Asks; CREATE SERVICE Echo ON QUEUE Asks (Asking, [DEFAULT])""");
        CamelContext camel = keep(new DefaultCamelContext());
        camel.addComponent("jms", JmsComponent.jmsComponent(factory));
        RouteBuilder.addRoutes(camel, routes -> {
            routes.from("jms:queue:Echo").transform().simple("re: ${body}");
            routes.from("jms:queue:orders?transacted=true").to("jms:topic:news");
        });
        camel.start();
        template = keep(camel.createProducerTemplate());
    }

    @Test
    void requestsAreAnsweredOnEveryKindOfReplyQueue() {
        for (String options : List.of("", "?replyTo=shared", "?replyTo=own&replyToType=Exclusive")) {
            assertThat(template.requestBody("jms:queue:Echo" + options, "tea", String.class))
                    .as(options)
                    .isEqualTo("re: tea");
        }
    }

    @Test
    void routesForwardPlainMessagesAndAnswerOnDialogs() throws JMSException {
        JMSConsumer news = context.createConsumer(NEWS);
        template.sendBodyAndHeader("jms:queue:orders", "tea", "size", 2);
        assertThat(news.receive(PATIENCE).getIntProperty("size")).isEqualTo(2);

        BrokerSession peer = nativeSession();
        Dialog dialog = peer.dialog().from("Asker").to("Echo").on("Asking").begin();
        dialog.send("Ask", "tea");
        ReceivedMessage answer = peer.receive("Answers")
                .waitUpTo(Duration.ofMillis(PATIENCE))
                .first()
                .orElseThrow();
        assertThat(List.of(answer.type(), answer.text())).containsExactly("Answer", "re: tea");
        dialog.end();
        await().until(() -> endpoints() == 0);
    }
}
