package dev.parley.runtime.broker;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.engine.store.StoreUnreachableException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts something that needs the store, and keeps trying while the store cannot be reached. Thread-safe. */
public final class RetryingStart<T> implements AutoCloseable {

    /** How long a caller waits by default for a database that is down. */
    public static final Duration DEFAULT_WAIT = Duration.ofSeconds(60);

    private static final Logger LOG = LoggerFactory.getLogger(RetryingStart.class);

    private final Supplier<T> attempt;
    private final Consumer<T> stop;
    private final CompletableFuture<T> started = new CompletableFuture<>();
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile @Nullable StoreUnreachableException lastFailure;

    /** The attempt is repeated for as long as it throws {@link StoreUnreachableException}. */
    public RetryingStart(Supplier<T> attempt, Consumer<T> stop) {
        this.attempt = attempt;
        this.stop = stop;
    }

    /** Makes the first attempt on this thread, so that a refusal is thrown and not only logged. */
    public RetryingStart<T> start(Executor threads) {
        try {
            return tryOnce() ? this : startInBackground(threads);
        } catch (RuntimeException e) {
            started.completeExceptionally(e);
            throw e;
        }
    }

    /** Throws {@link StoreUnreachableException} if it has still not started after the wait. */
    public T await(Duration timeout) {
        try {
            return started.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            Throwable cause = requireNonNull(e.getCause());
            int number =
                    cause instanceof BrokerException refusal ? refusal.errorNumber() : BrokerException.STORE_FAILED;
            throw new BrokerException(number, String.valueOf(cause.getMessage()), cause);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw notYet(e);
        } catch (TimeoutException e) {
            throw notYet(e);
        }
    }

    /** Stops what has started, or stops trying. */
    @Override
    public void close() {
        closed.countDown();
        started.completeExceptionally(
                new BrokerException(BrokerException.CLOSED, "Parley was stopped before it could reach its store."));
        if (!started.isCompletedExceptionally()) {
            stop.accept(started.join());
        }
    }

    /** Registers a clean-up for the case that the start fails for good, or that this is closed first. */
    RetryingStart<T> ifItNeverStarts(Runnable action) {
        CompletableFuture<T> unused = started.whenComplete((result, failure) -> {
            if (failure != null) {
                action.run();
            }
        });
        return this;
    }

    RetryingStart<T> startInBackground(Executor threads) {
        threads.execute(this::keepTrying);
        return this;
    }

    private boolean tryOnce() {
        try {
            T result = attempt.get();
            if (!started.complete(result)) {
                stop.accept(result);
            }
            return true;
        } catch (StoreUnreachableException e) {
            lastFailure = e;
            return false;
        }
    }

    private void keepTrying() {
        Backoff backoff = new Backoff();
        try {
            while (!tryOnce() && !closed.await(backoff.nextMillis(), TimeUnit.MILLISECONDS)) {
                LOG.trace("Trying the store again.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            close();
        } catch (RuntimeException e) {
            if (started.completeExceptionally(e)) {
                LOG.error("{}", e.getMessage(), e);
            }
        }
    }

    private StoreUnreachableException notYet(Exception waiting) {
        StoreUnreachableException known = lastFailure;
        return known == null
                ? new StoreUnreachableException("Parley is still connecting to its store. Try again shortly.", waiting)
                : new StoreUnreachableException(String.valueOf(known.getMessage()), known);
    }
}
