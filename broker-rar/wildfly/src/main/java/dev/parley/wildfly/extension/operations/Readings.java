package dev.parley.wildfly.extension.operations;

import dev.parley.wildfly.spi.BrokerManagement;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jboss.as.controller.OperationContext;
import org.jspecify.annotations.Nullable;

/**
 * What one management operation has read from the store. It reads each thing once, however many attributes show it, and waits
 * only briefly, so that a store which does not answer cannot hold up a read of the whole server.
 */
final class Readings {
    private static final OperationContext.AttachmentKey<Readings> KEY =
            OperationContext.AttachmentKey.create(Readings.class);
    private static final int LIMIT_SECONDS = 3;

    /** The last reading that ran out of time. No other starts until it has ended, so that waiting threads do not pile up. */
    private static volatile @Nullable Future<?> overdue;

    private BrokerManagement.@Nullable Health health;
    private BrokerManagement.@Nullable Figures figures;
    private boolean figuresFailed;

    private Readings() {}

    static Readings of(OperationContext context) {
        Readings fresh = new Readings();
        Readings earlier = context.attachIfAbsent(KEY, fresh);
        return earlier == null ? fresh : earlier;
    }

    /** Lets the later steps of a batch see what a repair has changed. */
    static void forget(OperationContext context) {
        context.detach(KEY);
    }

    BrokerManagement.Health health() {
        if (health == null) {
            try {
                health = inTime(RunningAdapter.broker()::health);
            } catch (BrokerManagement.Refused e) {
                health = new BrokerManagement.Health("DOWN", List.of(String.valueOf(e.getMessage())));
            }
        }
        return health;
    }

    /** Empty if they cannot be read. The health gives the reason. */
    Optional<BrokerManagement.Figures> figures() {
        if (figures == null && !figuresFailed) {
            try {
                figures = inTime(RunningAdapter.broker()::figures);
            } catch (BrokerManagement.Refused e) {
                figuresFailed = true;
            }
        }
        return Optional.ofNullable(figures);
    }

    private static <T> T inTime(Supplier<T> read) {
        String late = "Parley's store has not answered within %d seconds. Check its database or disk."
                .formatted(LIMIT_SECONDS);
        Future<?> earlier = overdue;
        if (earlier != null && !earlier.isDone()) {
            throw new BrokerManagement.Refused(late);
        }
        overdue = null;
        FutureTask<T> reading = new FutureTask<>(read::get);
        Thread thread = new Thread(reading, "parley-management-read");
        thread.setDaemon(true);
        thread.start();
        try {
            return reading.get(LIMIT_SECONDS, TimeUnit.SECONDS);
        } catch (TimeoutException e) {
            overdue = reading;
            throw new BrokerManagement.Refused(late, e);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof BrokerManagement.Refused refusal
                    ? refusal
                    : new BrokerManagement.Refused("Parley could not read its store: " + e.getCause(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new BrokerManagement.Refused("The read of Parley's store was cancelled.", e);
        }
    }
}
