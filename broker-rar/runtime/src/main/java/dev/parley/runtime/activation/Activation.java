package dev.parley.runtime.activation;

import static java.util.Objects.requireNonNullElse;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.model.OutOfMemory;
import dev.parley.engine.monitor.QueueMonitors;
import dev.parley.engine.node.BodyBudget;
import dev.parley.engine.node.Signals;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.engine.security.Caller;
import dev.parley.engine.store.StoreUnreachableException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides how many readers serve one listener. Thread-safe.
 *
 * <p>A signal starts a reader, unless one is already searching. A reader that finds a group starts the next reader, and
 * one that finds none ends. So there are as many readers as groups with work, up to the limits, and an idle queue has
 * none. The sweeper repeats the signal while messages wait, so a reader that fails to start is started later.
 */
public final class Activation implements Signals.Listener, AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Activation.class);

    /**
     * After this many failed deliveries in a row the readers pause, since the cause is probably not in the messages.
     */
    private static final int FAILURES_BEFORE_PAUSE = 32;

    private static final Duration PAUSE = Duration.ofMillis(500);
    private static final Duration GRACE = Duration.ofSeconds(20);
    private static final Duration GRACE_AFTER_INTERRUPT = Duration.ofSeconds(5);

    private final Activations activations;
    private final int maxReaders;
    private final ListenerEndpoint.Factory endpoints;
    private final ListenerPool pool;

    /**
     * Replaced when its queue is dropped and created again. Read this field before the catalog, so that the catalog is
     * new enough to have its queue.
     */
    private volatile ReceiveSource source;

    /** The catalog forgets the name of a dropped queue, and the listener waits for the next queue of that name. */
    private final QualifiedName firstQueue;

    // Guarded by this.
    private final Set<QueueReader> readers = new HashSet<>();
    private final Set<QueueReader> searching = new HashSet<>();
    private QueueMonitors.Registration listening;
    private int listeningQueue;
    private boolean queueDropped;
    private long signals;

    /** The value of {@code signals} before the last search that found nothing. While equal, there is no more work. */
    private long exhaustedAt = -1;

    private int failuresInARow;
    private long pausedUntil = System.nanoTime();
    private boolean failureLogged;
    private volatile boolean stopping;

    Activation(Activations activations, int maxReaders, ReceiveSource source, ListenerEndpoint.Factory endpoints) {
        this.activations = activations;
        this.maxReaders = maxReaders;
        this.source = source;
        this.endpoints = endpoints;
        pool = new ListenerPool(activations::connect, endpoints);
        firstQueue = source.queueIn(catalog()).name();
        listeningQueue = source.queue();
        listening = activations.monitors().listening(listeningQueue);
    }

    @Override
    public Set<Integer> services() {
        return source.servicesIn(catalog());
    }

    @Override
    public void arrived(int service) {
        wake();
    }

    @Override
    public void released(int service) {
        // If one of this listener's readers freed the group, it searches next anyway and needs no signal.
        if (!isReaderThread()) {
            wake();
        }
    }

    @Override
    public void changed() {
        followQueue();
        wake();
    }

    private void wake() {
        synchronized (this) {
            signals++;
        }
        startReaderIfNeeded();
    }

    /**
     * Stops the readers, and waits for running deliveries. One that outlasts the grace period is rolled back, with no
     * failure counted.
     */
    @Override
    public void close() {
        stopReading();
        if (!awaitReaders(GRACE)) {
            LOG.warn(
                    "The listener on queue {} is still busy {} s after it was told to stop. It is now interrupted, and"
                            + " its messages stay in the queue.",
                    source.queueIn(catalog()).name(),
                    GRACE.toSeconds());
            otherReaders().forEach(QueueReader::abort);
            awaitReaders(GRACE_AFTER_INTERRUPT);
        }
        synchronized (this) {
            listening.close();
        }
        activations.forget(this);
        pool.close();
    }

    QueueMonitors.Registration registerReader(@Nullable Caller user) {
        return activations
                .monitors()
                .running(
                        source.queueIn(catalog()),
                        endpoints.listenerName(),
                        requireNonNullElse(user, Caller.OWNER).name());
    }

    BodyBudget bodies() {
        return activations.bodies();
    }

    void stopReading() {
        stopping = true;
    }

    boolean isStopping() {
        return stopping;
    }

    /** Called before each search. Returns the number of signals so far, or empty if the reader must end. */
    OptionalLong startSearch(QueueReader reader) {
        Catalog catalog = catalog();
        synchronized (this) {
            ReceiveSource own = reader.source();
            if (!mayRead(own, catalog) || activations.places().isOverLimit(reader, catalog)) {
                retire(reader);
                return OptionalLong.empty();
            }
            searching.add(reader);
            return OptionalLong.of(signals);
        }
    }

    void found(QueueReader reader) {
        synchronized (this) {
            searching.remove(reader);
        }
        startReaderIfNeeded();
    }

    /**
     * Returns true if the reader must search again, because a signal came during its search. Otherwise the reader must
     * end.
     */
    synchronized boolean foundNothing(QueueReader reader, long signalsBefore) {
        failureLogged = false;
        if (signals != signalsBefore) {
            return true;
        }
        exhaustedAt = signalsBefore;
        retire(reader);
        return false;
    }

    synchronized void delivered(boolean rolledBack) {
        failureLogged = false;
        failuresInARow = rolledBack ? failuresInARow + 1 : 0;
        if (failuresInARow >= FAILURES_BEFORE_PAUSE) {
            pause();
        }
    }

    /** Pauses the readers after a failure that is not the listener's. Only the first of a series is logged. */
    synchronized void failedBeforeDelivery(Throwable cause) {
        boolean expected =
                cause instanceof ListenerEndpoint.UnavailableException || cause instanceof StoreUnreachableException;
        if (!failureLogged && !stopping && !expected) {
            LOG.warn(
                    "The listener on queue {} cannot be served for now. Its messages wait. {}",
                    source.queueIn(catalog()).name(),
                    OutOfMemory.isBehind(cause)
                            ? "The JVM ran out of memory. " + OutOfMemory.remedy()
                            : cause.getMessage(),
                    cause);
            failureLogged = true;
        }
        pause();
    }

    /** Frees the place of a reader that will search no more. Calling it twice does no harm. */
    synchronized void retire(QueueReader reader) {
        searching.remove(reader);
        activations.places().free(reader);
    }

    /** Called last by a reader's thread, after its transaction has ended and its endpoint is back in the pool. */
    void ended(QueueReader reader) {
        synchronized (this) {
            retire(reader);
            readers.remove(reader);
            notifyAll();
        }
        startReaderIfNeeded();
    }

    private void followQueue() {
        ReceiveSource old = source;
        Catalog catalog = catalog();
        if (old.service() != null) {
            synchronized (this) {
                source = activations.follow(source);
                if (old.existsIn(catalog)) {
                    listenOn(old.queueIn(catalog).id());
                }
            }
            return;
        }
        if (old.existsIn(catalog)) {
            return;
        }
        Queue successor = catalog.queues().find(firstQueue).orElse(null);
        synchronized (this) {
            if (stopping || !old.equals(source)) {
                return;
            }
            if (successor != null) {
                source = new ReceiveSource(successor.id(), null, old.contracts(), old.maxMessages(), old.filter());
                listenOn(successor.id());
            } else if (!queueDropped) {
                LOG.warn("Queue {} has been dropped. Its listener gets nothing until it is created again.", firstQueue);
            }
            queueDropped = successor == null;
        }
    }

    /** Tells the queue monitors which queue this listener serves now. */
    private synchronized void listenOn(int queue) {
        if (queue != listeningQueue && !stopping) {
            listening.close();
            listening = activations.monitors().listening(queue);
            listeningQueue = queue;
        }
    }

    private void startReaderIfNeeded() {
        ReceiveSource current = source;
        Catalog catalog = catalog();
        QueueReader reader;
        synchronized (this) {
            if (signals == exhaustedAt
                    || !searching.isEmpty()
                    || readers.size() >= maxReaders
                    || !mayRead(current, catalog)
                    || activations.isPaused()) {
                return;
            }
            reader = new QueueReader(this, current, pool);
            if (!activations.places().take(reader, catalog)) {
                return;
            }
            readers.add(reader);
            searching.add(reader);
        }
        try {
            activations.threads().execute(reader);
        } catch (RuntimeException | OutOfMemoryError e) {
            // This thread may be a sender's that has just committed. An exception would make it think that its commit
            // had failed.
            failedBeforeDelivery(e);
            ended(reader);
        }
    }

    private boolean mayRead(ReceiveSource from, Catalog catalog) {
        return !stopping && System.nanoTime() - pausedUntil >= 0 && from.isOpen(catalog);
    }

    private void pause() {
        pausedUntil = System.nanoTime() + PAUSE.toNanos();
    }

    Catalog catalog() {
        return activations.catalog();
    }

    private synchronized boolean isReaderThread() {
        return readers.stream().anyMatch(QueueReader::isCurrent);
    }

    // A listener may stop its own activation, and must not wait for itself.
    private synchronized List<QueueReader> otherReaders() {
        return readers.stream().filter(reader -> !reader.isCurrent()).toList();
    }

    private synchronized boolean awaitReaders(Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        try {
            while (!otherReaders().isEmpty() && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return otherReaders().isEmpty();
    }
}
