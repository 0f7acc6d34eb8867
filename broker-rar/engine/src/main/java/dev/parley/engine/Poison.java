package dev.parley.engine;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.PoisonHandling;
import dev.parley.engine.catalog.Queue;
import dev.parley.engine.store.Charge;
import dev.parley.engine.store.Delivered;
import dev.parley.engine.store.FailureCounter;
import dev.parley.engine.store.Rank;
import dev.parley.engine.store.Span;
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
final class Poison {

    private static final Logger LOG = LoggerFactory.getLogger(Poison.class);

    private static final int FIRST_WAITING = 64;

    private final Engine engine;
    private final MonotonicClock clock;
    private final HoldBacks holdBacks;
    private final Redelivery redelivery;
    private final CrashSuspects crashSuspects;
    private final FailingQueues failingQueues;
    private final RetryPauses retryPauses;
    private final DeliveryCounts deliveryCounts;
    private final PoisonActions actions;

    Poison(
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
        holdBacks = new HoldBacks(signals, clock);
        failingQueues = new FailingQueues(clock, alerts);
        actions = new PoisonActions(engine, holdBacks);
        retryPauses = new RetryPauses(clock, failingQueues);
        redelivery = new Redelivery(engine, clock, holdBacks, crashSuspects, retryPauses, deliveryCounts);
    }

    Redelivery redelivery() {
        return redelivery;
    }

    void releaseDue() {
        actions.retry();
        crashSuspects.attempts().sweep();
        failingQueues.forgetQuiet(engine.catalogs().current());
        holdBacks.releaseDue();
    }

    /** The transaction is over. */
    void finished(Receipts receipts, boolean committed) {
        crashSuspects.finished(receipts, committed);
        if (!committed) {
            return;
        }
        deliveryCounts.forget(receipts.delivered());
        receipts.queues().forEach((queue, received) -> {
            if (received.application()) {
                failingQueues.succeeded(queue, () -> pausingOn(queue, receipts)).forEach(holdBacks::endPause);
            }
        });
    }

    /**
     * Call after the rollback that {@link Redelivery#holdBack} announced.
     *
     * @param listener whether a listener had the messages, whose failed batches are split
     * @param metFullPool whether its thread has waited in vain for a connection meanwhile
     */
    void settle(
            Receipts receipts,
            Blame why,
            boolean listener,
            boolean metFullPool,
            StoreTransaction rolledBack,
            FailureCounter counter) {
        Map<UUID, Long> pauses = new HashMap<>();
        long start = clock.millis();
        boolean charged = false;
        try {
            crashSuspects.attempts().removeSurvived(receipts.storedAttempts());
            Optional<BrokerException> overrun =
                    receipts.count() > 0 ? rolledBack.timeLimitExceeded(why.exception()) : Optional.empty();
            Blame blame = overrun.map(Blame::of).orElse(why);
            boolean counts =
                    overrun.isPresent() || (blame.counts() && receipts.count() > 0 && !rolledBack.wasInterrupted());
            if (counts && (metFullPool || blame.metFullPool())) {
                awaitRoom(receipts, blame, pauses);
            } else if (counts && listener && receipts.isBatch()) {
                redelivery.split(receipts, blame);
            } else if (counts && receipts.wereEarly()) {
                receipts.sources().forEach(source -> pauses.put(source.group(), receipts.pausedUntil() - start));
            } else if (counts && blame.metFullQueue()) {
                awaitRoom(receipts, blame, pauses);
            } else if (counts) {
                charged = charge(receipts, blame, listener, counter, pauses);
            }
        } catch (StoreUnreachableException e) {
            LOG.debug("A rollback during an outage of the store is not counted.", e);
        } catch (BrokerException e) {
            LOG.warn("A rollback could not be counted against its messages, which stay in their queue.", e);
        } finally {
            rolledBack.rollback();
            deliveryCounts.settled(receipts, charged);
            receipts.sources()
                    .forEach(source -> holdBacks.counted(source, start + pauses.getOrDefault(source.group(), 0L)));
        }
    }

    /** Counts an attempt that its process did not survive. Only one that was made alone can be a message's last. */
    void chargeCrash(Span message, Receipts.Source source, Blame blame, boolean alone) {
        // The attempt's count is not known. A store with marks adds one for the mark that it has left.
        List<Delivered> atLeastOnce = List.of(new Delivered(message, 1));
        for (Charge charge : engine.store().charge(atLeastOnce, engine.now(), blame.text())) {
            Queue queue = queueOf(source);
            int attempts = attempts(queue, charge);
            logFailure(queue, charge, source, blame, retryPauses.after(queue, attempts, true));
            if (alone && queue.poisonHandling().actsAfter(attempts)) {
                actions.take(queue, charge, source, blame);
            }
        }
    }

    /** The message is not at fault, and must not be given up because something further on is slow. */
    private void awaitRoom(Receipts receipts, Blame blame, Map<UUID, Long> pauses) {
        for (Receipts.Source source : receipts.sources()) {
            pauses.put(source.group(), RetryPauses.SHORT_MILLIS);
            LOG.warn(
                    "Group {} waits {} ms, and no attempt is counted: {}",
                    source.group(),
                    RetryPauses.SHORT_MILLIS,
                    blame.reason());
        }
    }

    /** Returns whether every message was charged. */
    private boolean charge(
            Receipts receipts, Blame blame, boolean listener, FailureCounter counter, Map<UUID, Long> pauses) {
        long waived = listener
                ? 0
                : receipts.sources().stream()
                        .mapToLong(source -> retryPauses.waivedForBatch(queueOf(source), receipts))
                        .min()
                        .orElse(0);
        List<Charge> charges = counter.charge(receipts.delivered(), engine.now() - waived, blame.text());
        for (Charge charge : charges) {
            Receipts.Source source = receipts.sourceOf(charge.handle());
            pauses.merge(source.group(), Math.max(0, judge(charge, source, receipts, blame) - waived), Math::max);
        }
        if (listener && charges.isEmpty()) {
            // Received elsewhere meanwhile, or a Timer or Error that the sweeper has yet to store.
            receipts.sources().forEach(source -> pauses.put(source.group(), RetryPauses.SHORT_MILLIS));
        }
        return charges.size() == receipts.count();
    }

    /** Takes the poison action if that is due. Returns how long the group waits. */
    private long judge(Charge charge, Receipts.Source source, Receipts receipts, Blame blame) {
        Queue queue = queueOf(source);
        PoisonHandling handling = queue.poisonHandling();
        int attempts = attempts(queue, charge);
        boolean alone = receipts.count() == 1;
        if (receipts.isPaced() && handling.actsAfter(attempts) && !failingQueues.hasSucceeded(queue.id())) {
            noteStoredFailures(queue, source);
        }
        // The groups of one batch fail together for one bad message, which says nothing of an outage.
        boolean held =
                receipts.isPaced() && (alone || attempts > 2) && failingQueues.failed(queue, source.group(), attempts);
        boolean last = handling.actsAfter(attempts)
                || (receipts.isPaced() && attempts > handling.maxAttempts() && failingQueues.hasGivenUp(queue.id()));
        if (last && !held) {
            if (handling.action() == PoisonHandling.Action.DISABLE_QUEUE) {
                failingQueues.end(queue.id());
            }
            actions.take(queue, charge, source, blame);
            return 0;
        }
        long pause = held
                ? retryPauses.duringOutage(queue, attempts, last)
                : retryPauses.after(queue, attempts, receipts.isPaced());
        if (receipts.isPaced()
                && (alone || receipts.mostFailures() > 1 || receipts.sources().size() == 1)) {
            logFailure(queue, charge, source, blame, pause);
        }
        return pause;
    }

    private static void logFailure(Queue queue, Charge charge, Receipts.Source source, Blame blame, long pause) {
        LOG.warn(
                "Attempt {} at {} on queue {} failed. Its group waits {} ms: {}",
                charge.failures(),
                describe(charge.handle(), charge.sequence(), charge.type(), source.group()),
                queue.name(),
                pause,
                blame.reason());
    }

    /** A restart in the middle of an outage must not make the first group that fails look like the only one. */
    private void noteStoredFailures(Queue queue, Receipts.Source source) {
        engine
                .runAlone(statements -> statements.store().waiting(servicesBeside(source), Rank.FIRST, FIRST_WAITING))
                .stream()
                .filter(head ->
                        head.message().failures().count() > 0 && !head.dialog().parked())
                .forEach(head ->
                        failingQueues.note(queue, head.dialog().endpoint().group()));
    }

    private List<UUID> pausingOn(int queue, Receipts receipts) {
        return receipts.sources().stream()
                .filter(source -> queueOf(source).id() == queue)
                .findFirst()
                .map(source -> holdBacks.groupsOf(servicesBeside(source)))
                .orElse(List.of());
    }

    /** The services on the same queue. A mailbox has only itself. */
    private Set<Integer> servicesBeside(Receipts.Source source) {
        Set<Integer> services =
                engine.catalogs().current().servicesOn(queueOf(source).id());
        return services.isEmpty() ? Set.of(source.service()) : services;
    }

    private static int attempts(Queue queue, Charge charge) {
        return queue.attemptsOf(charge.handle(), charge.sequence(), charge.failures());
    }

    private Queue queueOf(Receipts.Source source) {
        return engine.catalogs().current().ownQueueOf(source.service());
    }

    static String describe(UUID dialog, long sequence, String type, UUID group) {
        return "message %d ('%s') of dialog %s in group %s".formatted(sequence, type, dialog, group);
    }
}
