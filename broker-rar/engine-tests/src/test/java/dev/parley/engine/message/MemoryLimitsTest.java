package dev.parley.engine.message;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerSession;
import dev.parley.ReceivedMessage;
import dev.parley.engine.node.BodyBudget;
import dev.parley.engine.xml.BodyText;
import dev.parley.testing.CappedHeap;
import dev.parley.testing.Heap;
import dev.parley.testing.broker.BrokerTest;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

@CappedHeap
class MemoryLimitsTest extends BrokerTest {
    private static final int HUGE = 32 << 20;

    @Test
    void bodiesThatTogetherExceedTheHeapGoThroughOneTransactionAndThroughEightReaders() {
        int count = 8;
        for (int i = 0; i < count; i++) {
            client().send("Request", new byte[HUGE]);
        }
        BrokerSession all = inTransaction();
        for (int i = 0; i < count; i++) {
            all.savepoint();
            assertThat(all.receive("ServerQueue")
                            .waitUpTo(PATIENCE)
                            .first()
                            .orElseThrow()
                            .body()
                            .length)
                    .isEqualTo(HUGE);
        }
        all.rollback();

        AtomicInteger started = new AtomicInteger();
        AtomicInteger handled = new AtomicInteger();
        BodyBudget budget = broker.engine().transactions().bodies();
        listen(
                Map.of(),
                delivery -> delivery.messages().forEach(message -> {
                    byte[] body = message.body();
                    started.incrementAndGet();
                    // Keeps the body until every message has a reader, or one waits for its turn.
                    await().until(() -> started.get() == count || budget.waiting() > 0);
                    handled.addAndGet(body.length / HUGE);
                }));

        await().until(() -> handled.get() == count);
        assertThat(logged()).noneMatch(line -> line.contains("out of memory"));
    }

    @Test
    void aMessageThatDoesNotFitWaitsWhileOthersGoOn() {
        client().send("Request", new byte[2 * HUGE]);
        client("small");
        List<ReceivedMessage> handled = new CopyOnWriteArrayList<>();

        Heap.withFree(40, () -> {
            listen(Map.of(), delivery -> delivery.messages().forEach(handled::add));
            await().until(() -> handled.size() == 1);
            await().until(() -> logged().anyMatch(line -> line.contains("no attempt is counted")));
        });
        advance(Duration.ofSeconds(1));

        await().until(() -> handled.size() == 2);
        assertThat(handled.get(1).attempt()).isEqualTo(1);
        assertThat(handled.get(1).isRedelivered()).isFalse();
    }

    @Test
    void aRollbackIsNotCountedIfTheApplicationHasSwallowedTheError() {
        client("order");
        for (boolean runsOut : List.of(true, false)) {
            BrokerSession receiving = inTransaction();
            assertThat(receiving.receive("ServerQueue").waitUpTo(PATIENCE).first())
                    .isPresent();
            if (runsOut) {
                Heap.exhaust();
            }
            receiving.rollback();
            advance(Duration.ofSeconds(1));

            assertThat(views().queue("ServerQueue").stream())
                    .singleElement()
                    .matches(message -> message.failures() == (runsOut ? 0 : 1));
        }
    }

    @Test
    void textIsDecodedWithNoCopyOnTheWay() {
        byte[] body = new byte[HUGE];

        assertThat(Heap.allocatedBy(() -> BodyText.decode(body, StandardCharsets.UTF_8)))
                .isLessThan(HUGE + HUGE / 8);
    }
}
