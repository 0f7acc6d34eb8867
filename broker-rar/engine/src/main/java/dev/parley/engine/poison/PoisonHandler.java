package dev.parley.engine.poison;

import static java.util.Objects.requireNonNullElse;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.model.Delivered;
import dev.parley.engine.model.OutOfMemory;
import dev.parley.engine.model.Rank;
import dev.parley.engine.model.Span;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.MemoryPauses;
import dev.parley.engine.node.MonotonicClock;
import dev.parley.engine.node.PrefetchLeases;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.store.FailureCount;
import dev.parley.engine.store.FailureCounter;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoreUnreachableException;
import dev.parley.engine.work.UnitOfWork;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts rollbacks against messages, and decides when one is poison. Thread-safe. */
public final class PoisonHandler {

    private static final Logger LOG = LoggerFactory.getLogger(PoisonHandler.class);

    private static final RollbackCause DIED =
            RollbackCause.of("The process stopped while the message was being delivered.");
    private static final int FIRST_WAITING = 64;

    private final StoreReads reads;
    private final Catalogs catalogs;
    private final InstantSource wallClock;
    private final MonotonicClock clock;
    private final RedeliveryDelays delays;
    private final Redelivery redelivery;
    private final CrashSuspects crashSuspects;
    private final OutageDetector outages;
    private final RetryPauses retryPauses;
    private final DeliveryCounts deliveryCounts;
    private final PoisonActions actions;
    private final HeapWatch heap = new HeapWatch();
    private final MemoryPauses memoryPauses = new MemoryPauses();

    public PoisonHandler(
            StoreReads reads,
            Catalogs catalogs,
            MonotonicClock clock,
            RedeliveryDelays delays,
            OutageDetector outages,
            CrashSuspects crashSuspects,
            DeliveryCounts deliveryCounts,
            PrefetchLeases prefetchLeases,
            PoisonActions actions) {
        this.reads = reads;
        this.catalogs = catalogs;
        this.clock = clock;
        this.delays = delays;
        this.outages = outages;
        this.crashSuspects = crashSuspects;
        this.deliveryCounts = deliveryCounts;
        this.actions = actions;
        wallClock = clock.wall();
        retryPauses = new RetryPauses(clock, outages);
        redelivery =
                new Redelivery(catalogs, clock, delays, crashSuspects, retryPauses, deliveryCounts, prefetchLeases);
    }

    /** Makes the tracker of a new transaction. {@code joined} is true if the application's container commits it. */
    public DeliveryTracker track(UnitOfWork unit, boolean joined) {
        return new DeliveryTracker(
                this, heap.fromNow(), deliveryCounts, crashSuspects, unit.store(), unit.undo(), joined);
    }

    public Redelivery redelivery() {
        return redelivery;
    }

    public void sweep() {
        heap.keepInUse();
        deliveryCounts.store();
        actions.retry();
        crashSuspects.attempts().sweep(this::countCrash);
        outages.forgetQuiet(catalogs.current());
        delays.releaseDue();
    }

    /** Call when a transaction is over. */
    public void finished(ConsumedMessages consumed, boolean committed) {
        crashSuspects.finished(consumed, committed);
        if (!committed) {
            return;
        }
        if (!memoryPauses.isEmpty()) {
            consumed.sources().forEach(source -> memoryPauses.succeeded(source.group()));
        }
        deliveryCounts.forget(consumed.delivered());
        consumed.queues().forEach((queue, received) -> {
            if (received.application()) {
                outages.succeeded(queue, () -> pausingOn(queue, consumed)).forEach(delays::endPause);
            }
        });
    }

    /**
     * Judges a rollback and acts on the verdict. Call after the rollback, for which {@link Redelivery#holdBack} was
     * called.
     *
     * @param listener whether a listener had the messages, whose failed batches are split
     */
    void settle(
            ConsumedMessages consumed,
            RollbackCause why,
            boolean listener,
            Shortage shortage,
            StoreTransaction rolledBack,
            @Nullable FailureCounter underLocks) {
        Map<UUID, Long> pauses = new HashMap<>();
        long start = clock.millis();
        boolean counted = false;
        try {
            crashSuspects.attempts().removeSurvived(consumed.storedAttempts());
            RollbackCause cause = withStoreEvidence(why, consumed, rolledBack);
            switch (RollbackVerdict.of(cause, consumed, listener, shortage)) {
                case NOT_COUNTED -> {}
                case NO_MEMORY -> awaitMemory(consumed, cause, pauses);
                case NO_ROOM -> awaitRoom(consumed, cause, pauses);
                case SPLIT_BATCH -> redelivery.split(consumed, cause);
                case TOO_EARLY ->
                    consumed.sources().forEach(source -> pauses.put(source.group(), consumed.pausedUntil() - start));
                case FAILURE ->
                    counted = countFailure(
                            consumed, cause, listener, requireNonNullElse(underLocks, reads.store()), pauses);
            }
        } catch (StoreUnreachableException e) {
            LOG.debug("A rollback during an outage of the store is not counted.", e);
        } catch (BrokerException e) {
            LOG.warn("A rollback could not be counted against its messages, which stay in their queue.", e);
        } finally {
            rolledBack.rollback();
            deliveryCounts.settled(consumed, counted);
            consumed.sources()
                    .forEach(source -> delays.counted(source, start + pauses.getOrDefault(source.group(), 0L)));
        }
    }

    /** Counts the attempts that a crash has cut short. Returns false if one is left for the next check. */
    boolean countUnfinishedAttempts(boolean atStart) {
        return crashSuspects.attempts().countUnfinished(atStart, this::countCrash);
    }

    /**
     * Corrects the cause by what the store knows. Exceeding a database time limit counts against the messages, and an
     * outage does not.
     */
    private static RollbackCause withStoreEvidence(
            RollbackCause cause, ConsumedMessages consumed, StoreTransaction rolledBack) {
        if (consumed.count() == 0) {
            return cause;
        }
        return rolledBack
                .timeLimitExceeded(cause.exception())
                .map(RollbackCause::of)
                .orElseGet(() -> cause.counts() && rolledBack.wasInterrupted() ? cause.asExcused() : cause);
    }

    /**
     * Counts an attempt that its process did not survive. Only one that was made alone can lead to the poison action.
     */
    private void countCrash(Span message, ConsumedMessages.Source source, boolean alone) {
        // The number of earlier deliveries is unknown. A store with marks adds one for the mark that the attempt has
        // left.
        List<Delivered> atLeastOnce = List.of(new Delivered(message, 1));
        for (FailureCount failure : reads.store().recordFailure(atLeastOnce, wallClock.millis(), DIED.text())) {
            Queue queue = queueOf(source);
            int attempts = attempts(queue, failure);
            logFailure(queue, failure, source, DIED, queue.poisonHandling().pauseAfter(attempts, true));
            if (alone && queue.poisonHandling().actsAfter(attempts)) {
                actions.take(queue, failure, source, DIED);
            }
        }
    }

    /**
     * Pauses the groups without counting a failure. A message must not be given up because a queue or the pool is full.
     */
    private void awaitRoom(ConsumedMessages consumed, RollbackCause cause, Map<UUID, Long> pauses) {
        for (ConsumedMessages.Source source : consumed.sources()) {
            pauses.put(source.group(), RetryPauses.SHORT_MILLIS);
            LOG.warn(
                    "Group {} waits {} ms, and no attempt is counted: {}",
                    source.group(),
                    RetryPauses.SHORT_MILLIS,
                    cause.summary());
        }
    }

    /** Pauses the groups without counting a failure. A listener then gets their messages singly, which needs less. */
    private void awaitMemory(ConsumedMessages consumed, RollbackCause cause, Map<UUID, Long> pauses) {
        for (ConsumedMessages.Source source : consumed.sources()) {
            long pause = memoryPauses.next(source.group());
            pauses.put(source.group(), pause);
            redelivery.deliverSingly(source.group(), Math.max(1, consumed.count()));
            LOG.warn(
                    "The JVM ran out of memory while messages of group {} on queue {} were being received. They stay"
                            + " in the queue, no attempt is counted, and the group waits {} ms. {} The rollback's reason: {}",
                    source.group(),
                    queueOf(source).name(),
                    pause,
                    OutOfMemory.remedy(),
                    cause.summary());
        }
    }

    /** Records a failure for each message, and adds its group's pause. Returns whether every message was counted. */
    private boolean countFailure(
            ConsumedMessages consumed,
            RollbackCause cause,
            boolean listener,
            FailureCounter counter,
            Map<UUID, Long> pauses) {
        long waived = listener
                ? 0
                : consumed.sources().stream()
                        .mapToLong(source -> retryPauses.waivedForBatch(queueOf(source), consumed))
                        .min()
                        .orElse(0);
        List<FailureCount> failures =
                counter.recordFailure(consumed.delivered(), wallClock.millis() - waived, cause.text());
        for (FailureCount failure : failures) {
            ConsumedMessages.Source source = consumed.sourceOf(failure.handle());
            long pause = takeActionIfDue(failure, source, consumed, cause);
            pauses.merge(source.group(), Math.max(0, pause - waived), Math::max);
        }
        if (listener && failures.isEmpty()) {
            // The messages were received elsewhere meanwhile, or are a Timer or Error that the sweeper has yet to
            // store.
            consumed.sources().forEach(source -> pauses.put(source.group(), RetryPauses.SHORT_MILLIS));
        }
        return failures.size() == consumed.count();
    }

    /** Returns how long the group waits, which is 0 once the poison action has been taken. */
    private long takeActionIfDue(
            FailureCount failure, ConsumedMessages.Source source, ConsumedMessages consumed, RollbackCause cause) {
        Queue queue = queueOf(source);
        PoisonHandling handling = queue.poisonHandling();
        int attempts = attempts(queue, failure);
        boolean alone = consumed.count() == 1;
        if (consumed.isPaced() && handling.actsAfter(attempts) && !outages.hasSucceeded(queue.id())) {
            reportStoredFailures(queue, source);
        }
        // One bad message fails all the groups of a batch, so a batch's first failures are no sign of an outage.
        boolean held = consumed.isPaced() && (alone || attempts > 2) && outages.failed(queue, source.group(), attempts);
        boolean last = handling.actsAfter(attempts)
                || (consumed.isPaced() && attempts > handling.maxAttempts() && outages.hasGivenUp(queue.id()));
        if (last && !held) {
            if (handling.action() == PoisonHandling.Action.DISABLE_QUEUE) {
                outages.end(queue.id());
            }
            actions.take(queue, failure, source, cause);
            return 0;
        }
        long usual = held
                ? retryPauses.duringOutage(queue, attempts, last)
                : handling.pauseAfter(attempts, consumed.isPaced());
        long pause = consumed.isPaced() ? retryPauses.yielding(queue, usual) : usual;
        if (consumed.isPaced()
                && (alone || consumed.mostFailures() > 1 || consumed.sources().size() == 1)) {
            logFailure(queue, failure, source, cause, pause);
        }
        return pause;
    }

    private static void logFailure(
            Queue queue, FailureCount failure, ConsumedMessages.Source source, RollbackCause cause, long pause) {
        LOG.warn(
                "Attempt {} at {} on queue {} failed. Its group waits {} ms: {}",
                failure.failures(),
                describe(failure.handle(), failure.sequence(), failure.type(), source.group()),
                queue.name(),
                pause,
                cause.summary());
    }

    /**
     * Tells the outage detector of stored failures. After a restart during an outage, the first group to fail would
     * otherwise seem to be the only one.
     */
    private void reportStoredFailures(Queue queue, ConsumedMessages.Source source) {
        reads.read(store -> store.waiting(servicesOnQueueOf(source), Rank.FIRST, FIRST_WAITING)).stream()
                .filter(head ->
                        head.message().failures().count() > 0 && !head.dialog().parked())
                .forEach(head ->
                        outages.recordFailing(queue, head.dialog().endpoint().group()));
    }

    private List<UUID> pausingOn(int queue, ConsumedMessages consumed) {
        return consumed.sources().stream()
                .filter(source -> queueOf(source).id() == queue)
                .findFirst()
                .map(source -> delays.groupsOf(servicesOnQueueOf(source)))
                .orElse(List.of());
    }

    /** The services on the source's queue. For a mailbox, that is only itself. */
    private Set<Integer> servicesOnQueueOf(ConsumedMessages.Source source) {
        Set<Integer> services = catalogs.current().servicesOn(queueOf(source).id());
        return services.isEmpty() ? Set.of(source.service()) : services;
    }

    private static int attempts(Queue queue, FailureCount failure) {
        return queue.attemptsOf(failure.handle(), failure.sequence(), failure.failures());
    }

    private Queue queueOf(ConsumedMessages.Source source) {
        return catalogs.current().ownQueueOf(source.service());
    }

    static String describe(UUID dialog, long sequence, String type, UUID group) {
        return "message %d ('%s') of dialog %s in group %s".formatted(sequence, type, dialog, group);
    }
}
