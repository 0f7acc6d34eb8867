package dev.parley.jms.routing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.OutgoingMessage;
import dev.parley.engine.security.Caller;
import dev.parley.engine.selector.Selector;
import dev.parley.jms.ParleyQueue;
import dev.parley.jms.ParleyTopic;
import dev.parley.jms.destination.DestinationAddress;
import dev.parley.jms.message.AllowedClasses;
import dev.parley.jms.message.ReceiveContext;
import dev.parley.jms.support.JmsOptions;
import dev.parley.testing.broker.BrokerTest;
import jakarta.jms.JMSException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The source is not subscribed to the signals, so a message that it finds shows that it has asked the store. */
class WatchedSourceTest extends BrokerTest {

    private final AtomicLong nanos = new AtomicLong();
    private WatchedSource watched;
    private ReceiveContext receiveContext;

    @BeforeEach
    void watch() throws JMSException {
        JmsBroker jms = new JmsBroker(broker, ParleyQueue::new, ParleyTopic::new);
        watched = new WatchedSource(
                jms.routingFor(() -> Caller.OWNER, JmsOptions.resolve(Map.of("autoCreate", "false")))
                        .sources()
                        .open(
                                DestinationAddress.of(new ParleyQueue("Server")),
                                Selector.parse("mine"),
                                new Subscription(null, null, false, false, null)),
                () -> {},
                nanos::get);
        receiveContext = new ReceiveContext(new AllowedClasses(List.of(), null), () -> {}, jms.destinations());
        client("refused");
    }

    @Test
    void afterFindingNothingItWaitsForASignal() {
        assertThat(finds()).isFalse();
        send(mine());

        watched.stillWaiting(0);
        assertThat(finds()).isFalse();
        watched.arrived(0);
        assertThat(finds()).isTrue();
    }

    @Test
    void aLostSignalDelaysItByTwoSeconds() {
        assertThat(finds()).isFalse();
        send(mine());

        nanos.addAndGet(Duration.ofSeconds(2).toNanos());

        assertThat(finds()).isTrue();
    }

    @Test
    void itKeepsAskingWhileAMessageCanFallDueWithNoSignal() {
        send(mine().withHeader("JMSDeliveryTime", now().toEpochMilli() + 1_000));
        assertThat(finds()).isFalse();

        advance(Duration.ofSeconds(1));

        assertThat(finds()).isTrue();
    }

    private static OutgoingMessage mine() {
        return OutgoingMessage.of("Request", "text").withHeader("mine", true);
    }

    private void send(OutgoingMessage message) {
        client().send(message);
    }

    private boolean finds() {
        return broker.engine()
                .transactions()
                .runAlone(statements -> watched.take(statements, receiveContext))
                .isPresent();
    }
}
