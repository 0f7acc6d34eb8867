package dev.parley.testing.broker;

import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import dev.parley.engine.node.BodyBudget;
import dev.parley.runtime.broker.Broker;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Another reader of a broker's budget for bodies, with a thread of its own. It lets tests do without huge bodies. */
public final class BudgetUser implements AutoCloseable {
    /** The size of a body that needs a share. */
    public static final int LARGE = 300_000;

    private final ExecutorService thread = Executors.newSingleThreadExecutor();
    private final BodyBudget budget;
    private BodyBudget.Use use = () -> {};

    public BudgetUser(Broker broker) {
        budget = broker.engine().transactions().bodies();
    }

    /** Takes all of the budget, as a listener does, until {@link #giveBack}. */
    public void takeAll() {
        use = CompletableFuture.supplyAsync(this::take, thread).join();
    }

    public void giveBack() {
        use.close();
    }

    /** Whether nobody has a share or waits for one. */
    public boolean isUnused() {
        return budget.hasRoomInTransit(BodyBudget.limitForHeap());
    }

    public void awaitWaiter() {
        await().pollInterval(Duration.ofMillis(5)).until(() -> budget.waiting() > 0);
    }

    @Override
    public void close() {
        thread.shutdown();
    }

    private BodyBudget.Use take() {
        requireNonNull(budget.tryTake(BodyBudget.limitForHeap())).handOver();
        return budget.keepForListener();
    }
}
