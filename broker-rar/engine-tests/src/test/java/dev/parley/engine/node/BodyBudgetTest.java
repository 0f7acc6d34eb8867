package dev.parley.engine.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.engine.node.BodyBudget.Direction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BodyBudgetTest {
    private static final int LIMIT = 100;

    private final AtomicLong now = new AtomicLong();
    private final List<Integer> woken = new CopyOnWriteArrayList<>();
    private final BodyBudget budget =
            new BodyBudget(LIMIT, new MonotonicClock(() -> Instant.ofEpochMilli(now.get())), woken::add);
    private final List<Reader> readers = new ArrayList<>();
    private final Reader first = new Reader(1);
    private final Reader second = new Reader(2);
    private final Reader third = new Reader(3);

    @AfterEach
    void endThreads() {
        readers.forEach(reader -> reader.thread.shutdown());
    }

    @Test
    void oneBodyOfAnySizeIsAdmittedAndAThreadsNextReplacesIt() {
        assertThat(first.receives(10 * LIMIT)).isTrue();
        assertThat(first.receives(10 * LIMIT)).isTrue();
        assertThat(second.receives(1)).isFalse();
    }

    @Test
    void nobodyPassesThoseWhoWait() {
        first.receives(60);
        assertThat(second.receives(60)).isFalse();
        assertThat(third.receives(10)).as("it would fit").isFalse();
        assertThat(first.receives(60)).as("it has had its turn").isFalse();

        assertThat(woken).containsExactly(2);
        assertThat(second.receives(60)).isTrue();
        assertThat(woken).containsExactly(2, 3);
        assertThat(third.receives(10)).isTrue();
        assertThat(first.receives(60)).isFalse();
    }

    @Test
    void aReaderThatStopsAskingLosesItsPlace() {
        first.listens(60);
        second.receives(60);

        assertThat(secondsUntil(() -> third.receives(10))).isEqualTo(1);
    }

    @Test
    void theShareOfAnIdleReceiverLapses() {
        first.receives(LIMIT);

        assertThat(secondsUntil(() -> second.receives(LIMIT))).isEqualTo(5);
    }

    @Test
    void aThreadThatHasEndedHoldsNothing() throws InterruptedException {
        Thread once = new Thread(() -> budget.takeOrQueue(LIMIT, 1, false));
        once.start();
        once.join();

        assertThat(second.receives(LIMIT)).isTrue();
    }

    @Test
    void aListenerKeepsItsShareUntilItReturns() {
        first.receives(LIMIT);
        BodyBudget.Share share = first.call(budget::lastShare);
        BodyBudget.Use use = first.call(budget::keepForListener);

        share.giveBack();
        assertThat(second.receives(1)).isFalse();
        use.close();
        assertThat(second.receives(1)).isTrue();
    }

    @Test
    void aLineThatStandsStillBehindListenersMovesAtGrowingIntervals() {
        first.listens(LIMIT);

        assertThat(secondsUntil(() -> second.listens(LIMIT))).isEqualTo(30);
        assertThat(secondsUntil(() -> third.listens(LIMIT))).isEqualTo(60);
    }

    @Test
    void listenersThatEachNeedMoreGetItOneAtATime() {
        first.listens(50);
        second.listens(50);
        third.receives(LIMIT);

        assertThat(first.receives(LIMIT)).isTrue();
        assertThat(second.receives(LIMIT)).isFalse();
        first.call(budget::lastShare).giveBack();
        assertThat(second.receives(LIMIT)).isTrue();
    }

    @Test
    void aTransactionWhoseLocksAListenerMayNeedPassesTheLimit() {
        first.listens(LIMIT);

        assertThat(secondsUntil(() -> !third.receives(LIMIT) && second.receives(LIMIT, true)))
                .isEqualTo(5);
    }

    @Test
    void theTransportSharesTheLimitAndStarvesNoReader() {
        budget.inTransit(Direction.INBOUND, 50);
        budget.inTransit(Direction.OUTBOUND, 30);
        assertThat(budget.hasRoomInTransit(20)).isTrue();
        assertThat(budget.hasRoomInTransit(21)).isFalse();

        assertThat(first.receives(10)).isTrue();
        assertThat(second.receives(30)).isFalse();
        assertThat(budget.hasRoomInTransit(1)).as("a reader waits").isFalse();
        budget.inTransit(Direction.INBOUND, 0);
        assertThat(woken).containsExactly(2);
    }

    private long secondsUntil(BooleanSupplier admitted) {
        long start = now.get();
        while (!admitted.getAsBoolean() && now.get() - start < 1_000_000) {
            now.addAndGet(500);
        }
        return (now.get() - start) / 1000;
    }

    /** A thread that reads the service with this id. */
    private final class Reader {
        private final ExecutorService thread = Executors.newSingleThreadExecutor();
        private final int service;

        Reader(int service) {
            this.service = service;
            readers.add(this);
        }

        boolean receives(long bytes) {
            return receives(bytes, false);
        }

        boolean receives(long bytes, boolean holdsLocks) {
            return call(() -> {
                budget.startReceive();
                BodyBudget.Share share = budget.takeOrQueue(bytes, service, holdsLocks);
                if (share != null) {
                    share.handOver();
                }
                return share != null;
            });
        }

        boolean listens(long bytes) {
            return receives(bytes) && call(budget::keepForListener) != null;
        }

        <T> T call(Supplier<T> work) {
            return CompletableFuture.supplyAsync(work, thread).join();
        }
    }
}
