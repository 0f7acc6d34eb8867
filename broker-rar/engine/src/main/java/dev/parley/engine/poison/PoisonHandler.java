package dev.parley.engine.poison;

import dev.parley.BrokerException;
import dev.parley.engine.Engine;
import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.model.Delivered;
import dev.parley.engine.model.Rank;
import dev.parley.engine.model.Span;
import dev.parley.engine.node.Alerts;
import dev.parley.engine.node.MonotonicClock;
import dev.parley.engine.node.Signals;
import dev.parley.engine.store.FailureCount;
import dev.parley.engine.store.FailureCounter;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoreUnreachableException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts rollbacks against messages, and decides when one is poison. Thread-safe. */
public final class PoisonHandler {

    private static final Logger LOG = LoggerFactory.getLogger(PoisonHandler.class);

    private static final int FIRST_WAITING = 64;

    private final Engine engine;
    private final MonotonicClock clock;
    private final RedeliveryDelays delays;
    private final Redelivery redelivery;
    private final CrashSuspects crashSuspects;
    private final OutageDetector outages;
    private final RetryPauses retryPauses;
    private final DeliveryCounts deliveryCounts;
    private final PoisonActions actions;

    public PoisonHandler(
            Engine engine,
            Signals signals,
            Alerts alerts,
            MonotonicClock clock,
            CrashSuspects crashSuspects,
            DeliveryCounts deliveryCounts) {
        this.engine = engine;
        this.deliveryCounts = deliveryCounts;
        this.clock = clock;
        this.crashSuspects = crashSuspects;
        delays = new RedeliveryDelays(signals, clock);
        outages = new OutageDetector(clock, alerts);
        actions = new PoisonActions(engine, delays);
        retryPauses = new RetryPauses(clock, outages);
        redelivery = new Redelivery(engine, clock, delays, crashSuspects, retryPauses, deliveryCounts);
    }

    public Redelivery redelivery() {
        return redelivery;
    }

    public void releaseDue() {
        actions.retry();
        crashSuspects.attempts().sweep();
        outages.forgetQuiet(engine.catalogs().current());
        delays.releaseDue();
    }

    /** The transaction is over. */
    public void finished(ConsumedMessages consumed, boolean committed) {
        crashSuspects.finished(consumed, committed);
        if (!committed) {
            return;
        }
        deliveryCounts.forget(consumed.delivered());
        consumed.queues().forEach((queue, received) -> {
            if (received.application()) {
                outages.succeeded(queue, () -> pausingOn(queue, consumed)).forEach(delays::endPause);
            }
        });
    }

    /**
     * Call after the rollback that {@link Redelivery#holdBack} announced.
     *
     * @param listener whether a listener had the messages, whose failed batches are split
     * @param metFullPool whether its thread has waited in vain for a connection meanwhile
     */
    public void settle(
            ConsumedMessages consumed,
            RollbackCause why,
            boolean listener,
            boolean metFullPool,
            StoreTransaction rolledBack,
            FailureCounter counter) {
        Map<UUID, Long> pauses = new HashMap<>();
        long start = clock.millis();
        boolean charged = false;
        try {
            crashSuspects.attempts().removeSurvived(consumed.storedAttempts());
            Optional<BrokerException> overrun =
                    consumed.count() > 0 ? rolledBack.timeLimitExceeded(why.exception()) : Optional.empty();
            RollbackCause cause = overrun.map(RollbackCause::of).orElse(why);
            boolean counts =
                    overrun.isPresent() || (cause.counts() && consumed.count() > 0 && !rolledBack.wasInterrupted());
            if (counts && (metFullPool || cause.metFullPool())) {
                awaitRoom(consumed, cause, pauses);
            } else if (counts && listener && consumed.isBatch()) {
                redelivery.split(consumed, cause);
            } else if (counts && consumed.wereEarly()) {
                consumed.sources().forEach(source -> pauses.put(source.group(), consumed.pausedUntil() - start));
            } else if (counts && cause.metFullQueue()) {
                awaitRoom(consumed, cause, pauses);
            } else if (counts) {
                charged = charge(consumed, cause, listener, counter, pauses);
            }
        } catch (StoreUnreachableException e) {
            LOG.debug("A rollback during an outage of the store is not counted.", e);
        } catch (BrokerException e) {
            LOG.warn("A rollback could not be counted against its messages, which stay in their queue.", e);
        } finally {
            rolledBack.rollback();
            deliveryCounts.settled(consumed, charged);
            consumed.sources()
                    .forEach(source -> delays.counted(source, start + pauses.getOrDefault(source.group(), 0L)));
        }
    }

    /** Counts an attempt that its process did not survive. Only one that was made alone can be a message's last. */
    void chargeCrash(Span message, ConsumedMessages.Source source, RollbackCause cause, boolean alone) {
        // The attempt's count is not known. A store with marks adds one for the mark that it has left.
        List<Delivered> atLeastOnce = List.of(new Delivered(message, 1));
        for (FailureCount charge : engine.store().charge(atLeastOnce, engine.now(), cause.text())) {
            Queue queue = queueOf(source);
            int attempts = attempts(queue, charge);
            logFailure(queue, charge, source, cause, retryPauses.after(queue, attempts, true));
            if (alone && queue.poisonHandling().actsAfter(attempts)) {
                actions.take(queue, charge, source, cause);
            }
        }
    }

    /** The message is not at fault, and must not be given up because something further on is slow. */
    private void awaitRoom(ConsumedMessages consumed, RollbackCause cause, Map<UUID, Long> pauses) {
        for (ConsumedMessages.Source source : consumed.sources()) {
            pauses.put(source.group(), RetryPauses.SHORT_MILLIS);
            LOG.warn(
                    "Group {} waits {} ms, and no attempt is counted: {}",
                    source.group(),
                    RetryPauses.SHORT_MILLIS,
                    cause.reason());
        }
    }

    /** Returns whether every message was charged. */
    private boolean charge(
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
        List<FailureCount> charges = counter.charge(consumed.delivered(), engine.now() - waived, cause.text());
        for (FailureCount charge : charges) {
            ConsumedMessages.Source source = consumed.sourceOf(charge.handle());
            pauses.merge(source.group(), Math.max(0, judge(charge, source, consumed, cause) - waived), Math::max);
        }
        if (listener && charges.isEmpty()) {
            // Received elsewhere meanwhile, or a Timer or Error that the sweeper has yet to store.
            consumed.sources().forEach(source -> pauses.put(source.group(), RetryPauses.SHORT_MILLIS));
        }
        return charges.size() == consumed.count();
    }

    /** Takes the poison action if that is due. Returns how long the group waits. */
    private long judge(
            FailureCount charge, ConsumedMessages.Source source, ConsumedMessages consumed, RollbackCause cause) {
        Queue queue = queueOf(source);
        PoisonHandling handling = queue.poisonHandling();
        int attempts = attempts(queue, charge);
        boolean alone = consumed.count() == 1;
        if (consumed.isPaced() && handling.actsAfter(attempts) && !outages.hasSucceeded(queue.id())) {
            noteStoredFailures(queue, source);
        }
        // The groups of one batch fail together for one bad message, which says nothing of an outage.
        boolean held = consumed.isPaced() && (alone || attempts > 2) && outages.failed(queue, source.group(), attempts);
        boolean last = handling.actsAfter(attempts)
                || (consumed.isPaced() && attempts > handling.maxAttempts() && outages.hasGivenUp(queue.id()));
        if (last && !held) {
            if (handling.action() == PoisonHandling.Action.DISABLE_QUEUE) {
                outages.end(queue.id());
            }
            actions.take(queue, charge, source, cause);
            return 0;
        }
        long pause = held
                ? retryPauses.duringOutage(queue, attempts, last)
                : retryPauses.after(queue, attempts, consumed.isPaced());
        if (consumed.isPaced()
                && (alone || consumed.mostFailures() > 1 || consumed.sources().size() == 1)) {
            logFailure(queue, charge, source, cause, pause);
        }
        return pause;
    }

    private static void logFailure(
            Queue queue, FailureCount charge, ConsumedMessages.Source source, RollbackCause cause, long pause) {
        LOG.warn(
                "Attempt {} at {} on queue {} failed. Its group waits {} ms: {}",
                charge.failures(),
                describe(charge.handle(), charge.sequence(), charge.type(), source.group()),
                queue.name(),
                pause,
                cause.reason());
    }

    /** A restart in the middle of an outage must not make the first group that fails look like the only one. */
    private void noteStoredFailures(Queue queue, ConsumedMessages.Source source) {
        engine
                .runAlone(statements -> statements.store().waiting(servicesBeside(source), Rank.FIRST, FIRST_WAITING))
                .stream()
                .filter(head ->
                        head.message().failures().count() > 0 && !head.dialog().parked())
                .forEach(head -> outages.note(queue, head.dialog().endpoint().group()));
    }

    private List<UUID> pausingOn(int queue, ConsumedMessages consumed) {
        return consumed.sources().stream()
                .filter(source -> queueOf(source).id() == queue)
                .findFirst()
                .map(source -> delays.groupsOf(servicesBeside(source)))
                .orElse(List.of());
    }

    /** The services on the same queue. A mailbox has only itself. */
    private Set<Integer> servicesBeside(ConsumedMessages.Source source) {
        Set<Integer> services =
                engine.catalogs().current().servicesOn(queueOf(source).id());
        return services.isEmpty() ? Set.of(source.service()) : services;
    }

    private static int attempts(Queue queue, FailureCount charge) {
        return queue.attemptsOf(charge.handle(), charge.sequence(), charge.failures());
    }

    private Queue queueOf(ConsumedMessages.Source source) {
        return engine.catalogs().current().ownQueueOf(source.service());
    }

    static String describe(UUID dialog, long sequence, String type, UUID group) {
        return "message %d ('%s') of dialog %s in group %s".formatted(sequence, type, dialog, group);
    }
}
