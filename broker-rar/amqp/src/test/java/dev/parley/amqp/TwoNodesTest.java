package dev.parley.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerSession;
import dev.parley.amqp.RawClient.Got;
import dev.parley.runtime.broker.Broker;
import dev.parley.testing.broker.TestStore;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.engine.Receiver;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A consumer's messages are unlocked for a moment at each of its commits. The readers of another node must leave them alone. */
@Tag("every-store")
class TwoNodesTest extends AmqpTest {

    private static final int HELD = 25;

    @Test
    void aConsumerThatHasAMessageAndAsksForMoreHoldsUpNoOther() {
        send(ORDERS, "slow");
        RawClient other = keep(new RawClient(serve(secondNode(), Map.of()).address()).open("app", PASSWORD));
        Receiver link = other.receiver("orders", 1);
        other.next(link);

        acceptOneByOneBeside(() -> other.drain(link));
    }

    @Test
    void aJmsTransactionHoldsUpNoConsumer() {
        send(ORDERS, "slow");
        JMSConsumer other = keep(factoryOf(secondNode()).createContext(JMSContext.SESSION_TRANSACTED))
                .createConsumer(ORDERS);
        next(other);

        acceptOneByOneBeside(() -> Stream.ofNullable(other.receiveNoWait()).toList());
    }

    @Test
    void aReceiveHoldsUpNoConsumer() {
        send(ORDERS, "slow");
        BrokerSession other = keep(secondNode().session(null));
        other.begin();
        assertThat(other.receive("orders").messages()).hasSize(1);

        acceptOneByOneBeside(() -> other.receive("orders").messages());
    }

    private Broker secondNode() {
        return TestStore.KIND == TestStore.Kind.SQLITE ? broker : openNode();
    }

    /** Each accept forces a commit, while another reader keeps searching in one open transaction. */
    private void acceptOneByOneBeside(Supplier<List<?>> search) {
        send(ORDERS, numbered("m", HELD));
        RawClient client = raw();
        Receiver link = client.receiver("orders", 0);
        List<Got> held =
                Stream.generate(() -> client.drain(link).get(0)).limit(HELD).toList();
        AtomicBoolean searching = new AtomicBoolean(true);
        CompletableFuture<List<?>> taken = CompletableFuture.supplyAsync(
                () -> Stream.generate(search)
                        .takeWhile(found -> searching.get())
                        .flatMap(List::stream)
                        .toList(),
                threads);

        try {
            for (Got got : held) {
                got.delivery().disposition(Accepted.getInstance());
                assertThat(client.outcomeOf(got.delivery())).isInstanceOf(Accepted.class);
            }
        } finally {
            searching.set(false);
        }

        assertThat(taken.join()).isEmpty();
        assertThat(waiting(ORDERS)).containsExactly("slow");
    }
}
