package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.Catalog;
import dev.parley.jms.provider.ListenerOptions;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.Queue;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DestinationNameTest extends JmsTest {
    @Test
    void aMistakenQueueNameIsRefusedAndMakesNoQueue() {
        assertThat(drain(ORDERS)).isEmpty();
        Catalog before = broker.engine().catalogs().current();
        Map.of(
                        "orders?From=Web", "spelt exactly",
                        "orders?consumer.prefetchSize=0", "no known option",
                        "orders?systemMessages", "name=value",
                        "orders?x=1&systemMessages=true", "no known option",
                        "orders?systemMessages=true&systemMessages=false", "repeated",
                        "orders ", "white space",
                        "queue://orders", "another provider's",
                        "Broker-Queue:orders", "lower case",
                        "temporary-topic:1", "createTopic")
                .forEach((name, remedy) -> {
                    Queue queue = new ParleyQueue(name);
                    assertUnusable(queue, remedy);
                    assertRefused(InvalidDestinationRuntimeException.class, () -> context.createBrowser(queue));
                });
        for (String opening :
                List.of("orders?from=Web?x=1", "orders?from=orders&contract=", "broker-queue:orders?from=orders")) {
            assertRefused(InvalidDestinationRuntimeException.class, () -> send(new ParleyQueue(opening), "a"));
        }
        assertThat(broker.engine().catalogs().current().version()).isEqualTo(before.version());
    }

    @Test
    void anOptionAfterTheWrongSeparatorIsRefused() {
        for (String name : List.of("orders&from=Web", "orders;From=Web", "orders&from=Web?systemMessages=true")) {
            assertUnusable(new ParleyQueue(name), "must start with '?'");
        }
        assertUnusable(new ParleyTopic("news&lifetime=5"), "takes no options");
    }

    @Test
    void anyKindOfSpaceAtEitherEndIsRefusedByItsCode() {
        assertUnusable(new ParleyQueue("orders\u00A0"), "U+00A0");
        assertUnusable(new ParleyQueue("\uFEFForders"), "U+FEFF");
        assertUnusable(new ParleyQueue("orders\n"), "U+000A");
        assertUnusable(new ParleyTopic("news\u200B"), "U+200B");
    }

    @Test
    void aNameMayHaveAnAmpersandOrASpaceInside() {
        for (String name : List.of("R&D", "to&from", "new\u00A0orders")) {
            send(new ParleyQueue(name), name);
            assertThat(drain(new ParleyQueue(name))).containsExactly(name);
        }
    }

    @Test
    void anObjectWithNoNameIsToldHowToGetOne() {
        for (Destination unnamed : List.of(new ParleyQueue(), new ParleyTopic())) {
            assertUnusable(unnamed, "has no name. Set its property 'name'");
            assertRefused(BrokerException.class, () -> ListenerOptions.parse(Map.of("destination", unnamed)))
                    .hasMessageContaining("has no name. Set its property 'name'")
                    .hasMessageNotContaining("is not set");
        }
    }

    @Test
    void aNameWhoseAccentIsWrittenOtherwiseMakesNoSecondQueue() {
        send(new ParleyQueue("caf\u00E9"), "a");

        assertUnusable(new ParleyQueue("cafe\u0301"), "has U+00E9 where the given name has U+0065 U+0301");
    }

    @Test
    void aMistakenTopicNameIsRefused() {
        assertUnusable(new ParleyTopic("news?consumer.retroactive=true"), "takes no options");
        assertUnusable(new ParleyTopic("topic://news"), "another provider's");
        assertUnusable(new ParleyTopic("broker-queue:orders"), "createQueue");
    }

    @Test
    void aServiceThatExistsMayHaveSuchAName() {
        broker.definitions().execute("CREATE QUEUE q; CREATE SERVICE [http://shop/orders?v=2] ON QUEUE q ([DEFAULT])");
        send(new ParleyQueue("http://shop/orders?v=2"), "a");
        assertThat(drain(new ParleyQueue("http://shop/orders?v=2?systemMessages=true")))
                .containsExactly("a");
    }

    private void assertUnusable(Destination destination, String remedy) {
        assertRefused(InvalidDestinationRuntimeException.class, () -> send(destination, "a"))
                .hasMessageContaining(remedy);
        assertRefused(InvalidDestinationRuntimeException.class, () -> context.createConsumer(destination))
                .hasMessageContaining(remedy);
    }
}
