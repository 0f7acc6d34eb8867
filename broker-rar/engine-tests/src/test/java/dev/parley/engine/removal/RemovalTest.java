package dev.parley.engine.removal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerSession;
import dev.parley.admin.SkippedMessage;
import dev.parley.engine.model.Removal;
import dev.parley.testing.broker.BrokerTest;
import java.util.List;
import java.util.Map;

/** The base of the tests of what becomes of messages that are never received. */
abstract class RemovalTest extends BrokerTest {

    void failOnce() {
        BrokerSession reader = localSession();
        reader.begin();
        assertThat(reader.receive("ServerQueue").waitUpTo(PATIENCE).messages()).hasSize(1);
        reader.rollback();
    }

    List<String> skipped() {
        return views().skippedMessages().stream().map(SkippedMessage::text).toList();
    }

    Map<Removal, Long> removals() {
        return broker.engine().store().views().statistics().removals();
    }

    void awaitNoEndpoints() {
        await().until(() -> views().endpoints().page(1).rows().isEmpty());
    }
}
