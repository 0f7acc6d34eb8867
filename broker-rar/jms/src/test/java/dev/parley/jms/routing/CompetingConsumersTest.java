package dev.parley.jms.routing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.engine.node.Activity;
import dev.parley.engine.node.Signals;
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
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The consumers' clock stands still and the test gives the signals, so a consumer is woken by nothing else. */
class CompetingConsumersTest extends BrokerTest {
    private JmsBroker jms;
    private Signals signals;
    private CompetingConsumers competitors;
    private List<Consumer> three;

    private final class Consumer {
        final WatchedSource watched;
        final CompetingConsumers.Member member;

        Consumer(String selector) throws JMSException {
            MessageSource source = jms.routingFor(() -> Caller.OWNER, JmsOptions.resolve(Map.of("autoCreate", "false")))
                    .sources()
                    .open(
                            DestinationAddress.of(new ParleyQueue("Server")),
                            Selector.parse(selector),
                            new Subscription(null, null, false, false, null));
            watched = new WatchedSource(source, () -> {}, () -> 0);
            member = competitors.join(source, watched);
            findNothing(false);
        }

        void findNothing(boolean holdsGroups) {
            ReceiveContext context =
                    new ReceiveContext(new AllowedClasses(List.of(), null), () -> {}, jms.destinations());
            member.stopIdling();
            boolean found = broker.engine()
                    .transactions()
                    .runAlone(statements -> watched.take(statements, context))
                    .isPresent();
            assertThat(found).isFalse();
            member.paused(holdsGroups);
        }
    }

    @BeforeEach
    void attach() throws JMSException {
        jms = new JmsBroker(broker, ParleyQueue::new, ParleyTopic::new);
        signals = new Signals(broker.engine().store(), new Activity());
        competitors = new CompetingConsumers(signals);
        three = List.of(new Consumer("mine"), new Consumer("mine"), new Consumer("mine"));
    }

    @Test
    void signalsWakeIdleConsumersInTurn() {
        for (int turn = 0; turn < 7; turn++) {
            signal();

            assertThat(woken()).containsExactly(turn % 3);
            three.get(turn % 3).findNothing(false);
        }
    }

    @Test
    void aWokenConsumerThatCannotGoOnOrLeavesWakesTheNext() {
        signal();

        three.get(0).member.paused(false);
        assertThat(woken()).containsExactly(0, 1);
        three.get(1).member.close();
        assertThat(woken()).containsExactly(0, 1, 2);
    }

    @Test
    void aWokenConsumerThatIsHeldUpGetsHelp() {
        signal();
        signal();
        assertThat(woken()).containsExactly(0);

        IntStream.range(0, 16).forEach(unused -> signal());

        assertThat(woken()).containsExactly(0, 1);
    }

    @Test
    void aConsumerWithAGroupOrAnotherSelectorIsWokenToo() throws JMSException {
        three.get(2).findNothing(true);
        Consumer other = new Consumer("yours");

        signal();

        assertThat(woken()).containsExactly(0, 2);
        assertThat(other.watched.isQuiet()).isFalse();
    }

    @Test
    void aChangeOfTheDefinitionsWakesAll() {
        signals.changed();

        assertThat(woken()).containsExactly(0, 1, 2);
    }

    private void signal() {
        signals.arrived(broker.engine()
                .catalogs()
                .current()
                .services()
                .find("Server")
                .orElseThrow()
                .id());
    }

    private List<Integer> woken() {
        return IntStream.range(0, 3)
                .filter(index -> !three.get(index).watched.isQuiet())
                .boxed()
                .toList();
    }
}
