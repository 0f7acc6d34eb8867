package dev.parley.broker.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.DialogListener;
import dev.parley.ReceivedMessage;
import dev.parley.postgres.script.Schema;
import dev.parley.runtime.broker.Broker;
import dev.parley.testing.FreezableJvm;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.broker.BrokerTest;
import dev.parley.testing.broker.Cluster;
import dev.parley.testing.broker.Narayana;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole brokers, with the minute that they really wait. {@code SilentNodesTest} is the short form. */
@Tag("stress")
@Timeout(300)
class FrozenNodeTest {

    /** A node whose listener holds its message until it is thawed. */
    public static final class Listening {
        private Listening() {}

        public static void main(String[] arguments) {
            Cluster cluster = new Cluster(new Schema(arguments[1]));
            Broker broker = Boolean.parseBoolean(arguments[2])
                    ? cluster.node(cluster.pool(arguments[0], Narayana.Enlisting.PLAIN), null)
                    : cluster.node(arguments[0]);
            DialogListener holding = delivery -> {
                FreezableJvm.report(BrokerTest.describe(delivery.messages()));
                FreezableJvm.awaitThaw();
            };
            Cluster.listen(broker, holding);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anotherNodeGetsTheMessageOfAFrozenOneWithinTwoMinutes(boolean shared) throws Exception {
        String url = PostgresServer.common().url();
        try (Cluster cluster = new Cluster()) {
            Broker survivor = cluster.node(url);
            Cluster.client(survivor, "request");

            try (FreezableJvm node = new FreezableJvm(Listening.class, url, cluster.schema.name(), "" + shared)) {
                assertThat(node.nextReport()).isEqualTo("[request]");
                node.freeze();

                ReceivedMessage freed = Cluster.session(survivor)
                        .receive("ServerQueue")
                        .waitUpTo(Duration.ofMinutes(2))
                        .first()
                        .orElseThrow();

                assertThat(freed.text()).isEqualTo("request");
                assertThat(cluster.log).anyMatch(line -> line.contains("has been silent for 60 s"));
            }
        }
    }
}
