package dev.parley.adapter.subsystem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.parley.adapter.JmsServer;
import dev.parley.jms.ParleyQueue;
import dev.parley.wildfly.spi.JmsObjects;
import jakarta.jms.XAQueueConnectionFactory;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;

class SubsystemJmsTest {

    private final JmsObjects objects =
            ServiceLoader.load(JmsObjects.class).findFirst().orElseThrow();

    @Test
    void aQueueIsDeclaredUnderItsOwnNameBesideTheDeadLetters() {
        assertThat(objects.queue("Orders")).isEqualTo(new ParleyQueue("Orders"));
        objects.queue("jms.queue.Returns");
        objects.topic("News");

        assertThat(List.of("Orders", "Returns", "DLQ", "News").stream().filter(JmsServer.INSTANCE::declaresQueue))
                .containsExactly("Orders", "Returns", "DLQ");
    }

    @Test
    void aNameThatCannotWorkIsRefused() {
        Map.of(
                        "a::b",
                        "fully qualified",
                        "a?last-value=true",
                        "no known option",
                        "dialog:a",
                        "names no dialog",
                        "#a",
                        "start with #",
                        "a".repeat(129),
                        "128")
                .forEach((name, cause) -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> objects.queue(name))
                        .withMessageContaining(cause));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> objects.topic("news.#"))
                .withMessageContaining("wildcard");
    }

    @Test
    void aFactoryIsMadeBeforeTheAdapterRunsAndChecksItsOptions() {
        assertThat(objects.connectionFactory(Map.of("clientId", "till"), true))
                .isInstanceOf(XAQueueConnectionFactory.class)
                .isInstanceOf(Serializable.class);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> objects.connectionFactory(Map.of("ha", "true"), false))
                .withMessageContaining("'ha' is unknown");
    }
}
