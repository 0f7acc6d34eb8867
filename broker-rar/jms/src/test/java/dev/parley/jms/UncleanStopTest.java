package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.engine.poison.UncleanStops;
import dev.parley.jms.TestCluster.Node;
import dev.parley.testing.PostgresServer;
import jakarta.jms.JMSConsumer;
import jakarta.jms.Queue;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(90)
class UncleanStopTest {
    private static final Queue ORDERS = new ParleyQueue("orders");

    /** A host that knows nothing of the others' processes. */
    private record Host(String self) implements UncleanStops.Processes {
        @Override
        public Optional<Boolean> isRunning(String process) {
            return Optional.empty();
        }
    }

    @Test
    void aNodeOnAnotherHostCountsAsCrashedAfterAMinuteOfSilenceButNotAfterAnOutage() throws Exception {
        try (TestCluster cluster = new TestCluster(PostgresServer.common())) {
            Node here = cluster.node();
            Node there = cluster.node();
            here.engine().uncleanStops().start(new Host("here"));
            there.engine().uncleanStops().start(new Host("there"));
            cluster.pass(Duration.ofSeconds(20));
            here.context().createProducer().send(ORDERS, "first").send(ORDERS, "second");
            JMSConsumer consumer = here.context().createConsumer(ORDERS);

            here.connected(false);
            there.connected(false);
            cluster.pass(Duration.ofMinutes(5));
            here.connected(true);
            cluster.pass(Duration.ofSeconds(40));
            assertThat(consumer.receiveNoWait().getJMSRedelivered()).isFalse();

            cluster.pass(Duration.ofSeconds(40));
            assertThat(consumer.receiveNoWait().getJMSRedelivered()).isTrue();
        }
    }
}
