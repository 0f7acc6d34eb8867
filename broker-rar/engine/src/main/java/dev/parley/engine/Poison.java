package dev.parley.engine;

import dev.parley.BrokerException;
import dev.parley.MessageKind;
import dev.parley.engine.catalog.PoisonHandling;
import dev.parley.engine.catalog.Queue;
import dev.parley.engine.store.Charge;
import dev.parley.engine.store.Message;
import dev.parley.engine.store.Note;
import dev.parley.engine.store.Span;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoreUnreachableException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts rollbacks against messages, spaces out their redelivery, and decides when one is poison. Thread-safe. */
final class Poison {

    private static final Logger LOG = LoggerFactory.getLogger(Poison.class);

    private static final long UNCOUNTED_PAUSE_MILLIS = 1_000;

    /** A failure further in the future than this was timed by a wrong clock, and must not hold its group until then. */
    private static final long CLOCK_SKEW_MILLIS = 30_000;

    private static final int MOST_SUSPECTS = 10_000;
    private static final long TURN_PAUSE_MILLIS = 100;

    /** A transaction that still asks for more after this long will not end without, and so gets more. */
    private static final long LONGEST_ALONE_MILLIS = 60_000;

    private final Engine engine;
    private final MonotonicClock clock;
    private final HoldBacks holdBacks;
    private final CrashSuspects crashSuspects;
    private final FailingQueues failingQueues;
    private final PoisonActions actions;
    private final UncountedDeliveries uncounted = new UncountedDeliveries();

    /** For groups whose last batch failed: how many more messages go one at a time. Losing an entry costs a retry. */
    private final ConcurrentMap<UUID, Integer> suspects = new ConcurrentHashMap<>();

    /** Groups received from in transactions whose locks the application's container frees, before it tells us why. */
    private final ConcurrentMap<UUID, Receipts> awaitingOutcome = new ConcurrentHashMap<>();

    Poison(Engine engine, Signals signals, Alerts alerts, MonotonicClock clock, CrashSuspects crashSuspects) {
        this.engine = engine;
        this.clock = clock;
        this.crashSuspects = crashSuspects;
        holdBacks = new HoldBacks(signals, clock);
        failingQueues = new FailingQueues(clock, alerts);
        actions = new PoisonActions(engine, holdBacks);
    }

    Set<UUID> heldBack() {
        if (awaitingOutcome.isEmpty()) {
            return holdBacks.groups();
        }
        Set<UUID> groups = new HashSet<>(awaitingOutcome.keySet());
        groups.addAll(holdBacks.groups());
        return groups;
    }

    /** Whether the group is kept from the transaction that has these receipts. */
    boolean holdsBack(UUID group, Receipts asker) {
        // In this order, as a rollback holds the group back before it stops awaiting its outcome.
        return awaitingOutcome.getOrDefault(group, asker) != asker
                || holdBacks.groups().contains(group);
    }

    void awaitOutcome(Receipts receipts) {
        receipts.sources().forEach(source -> awaitingOutcome.put(source.group(), receipts));
    }

    void outcomeKnown(Receipts receipts) {
        receipts.sources().forEach(source -> awaitingOutcome.remove(source.group(), receipts));
    }

    /** Whether a rollback of the group has yet to be counted. */
    boolean isSettling(UUID group) {
        return awaitingOutcome.containsKey(group) || holdBacks.isUncounted(group);
    }

    void releaseDue() {
        actions.retry();
        failingQueues.forgetQuiet();
        holdBacks.releaseDue();
    }

    /** Call before a rollback frees the locks, so that nobody takes the messages before they have been charged. */
    void holdBack(Receipts receipts) {
        receipts.sources().forEach(holdBacks::holdUntilCounted);
    }

    /**
     * How much of a claimed batch a listener gets now. A message that has failed before goes alone, in its time. So does an
     * Error, as a listener that ends the dialog for it would never be shown the rest.
     */
    List<Pick> admit(List<Pick> picks, Receipts asker) {
        if (picks.isEmpty() || mustWait(picks.get(0), asker, true)) {
            return List.of();
        }
        UUID group = picks.get(0).dialog().group();
        boolean suspect = suspects.containsKey(group);
        suspects.computeIfPresent(group, (unused, left) -> left > 1 ? left - 1 : null);
        return upTo(
                picks,
                pick -> suspect
                        || pick.message().failures().count() > 0
                        || pick.message().kind() == MessageKind.ERROR
                        || crashSuspects.isSuspect(pick));
    }

    /** What a RECEIVE or a JMS consumer may add to its transaction, as a message's last attempts are made alone. */
    List<Pick> join(List<Pick> picks, Receipts asker, boolean paced) {
        if (picks.isEmpty()) {
            return picks;
        }
        Receipts.FromQueue earlier = asker.queues().get(queueOf(picks.get(0)).id());
        if (earlier == null) {
            return upTo(picks, pick -> isTriedAlone(pick, paced));
        }
        return hasWaitedLong(earlier)
                ? picks
                : picks.stream()
                        .takeWhile(pick -> !earlier.alone() && !isTriedAlone(pick, paced))
                        .toList();
    }

    /** Whether the transaction has a message of this queue that no other may join. */
    boolean isAlone(Queue queue, Receipts asker) {
        Receipts.FromQueue earlier = asker.queues().get(queue.id());
        return earlier != null && earlier.alone() && !hasWaitedLong(earlier);
    }

    /** Notes that a message is being consumed, and returns its earlier deliveries that were not counted. */
    int consuming(Pick pick, Receipts receipts, Notes notes, boolean paced) {
        UUID handle = pick.dialog().terms().handle();
        Message message = pick.message();
        receipts.queues()
                .merge(
                        queueOf(pick).id(),
                        new Receipts.FromQueue(
                                clock.millis(), isTriedAlone(pick, paced), message.kind() == MessageKind.APPLICATION),
                        (first, next) -> new Receipts.FromQueue(
                                first.since(), first.alone(), first.application() || next.application()));
        if (paced) {
            receipts.markPaced();
        }
        if (paced && crashSuspects.isSuspect(pick) && crashSuspects.begin(pick)) {
            receipts.storedAttempts().add(handle);
            notes.set(Note.Kind.ATTEMPT, handle, null);
        }
        return uncounted.of(handle, message.sequence()) + (crashSuspects.mayHaveBeenDelivered(message) ? 1 : 0);
    }

    /** The transaction is over. */
    void finished(Receipts receipts, boolean committed) {
        crashSuspects.finished(receipts);
        receipts.queues().forEach((queue, received) -> {
            if (committed && received.application()) {
                failingQueues.succeeded(queue);
            }
        });
    }

    /** Whether a claimed group is still backing off. That follows from its message, so it holds across nodes and restarts. */
    boolean mustWait(Pick first, Receipts asker, boolean paced) {
        Message.Failures failures = first.message().failures();
        Receipts.Source source = new Receipts.Source(
                first.dialog().group(), first.dialog().terms().service());
        if (failures.count() > 0) {
            Queue queue = queueOf(source);
            long pause = queue.poisonHandling()
                    .pauseAfter(
                            queue.attemptsOf(
                                    first.dialog().terms().handle(),
                                    first.message().sequence(),
                                    failures.count()),
                            paced);
            long now = clock.millis();
            long since = clock.since(failures.lastAt());
            if (pause > 0 && since < pause && since > -CLOCK_SKEW_MILLIS) {
                holdBacks.holdUntil(source, now + pause - Math.max(0, since));
                return true;
            }
        }
        if (paced && crashSuspects.isRepeated(first) && !crashSuspects.takeTurn(asker)) {
            holdBacks.holdUntil(source, clock.millis() + TURN_PAUSE_MILLIS);
        }
        return holdsBack(source.group(), asker);
    }

    /**
     * Call after the rollback that {@link #holdBack} announced.
     *
     * @param listener whether a listener had the messages, whose failed batches are split
     * @param metFullPool whether its thread has waited in vain for a connection meanwhile
     */
    void settle(Receipts receipts, Blame why, boolean listener, boolean metFullPool, StoreTransaction rolledBack) {
        Map<UUID, Long> pauses = new HashMap<>();
        long start = clock.millis();
        boolean charged = false;
        try {
            crashSuspects.rolledBack(receipts.storedAttempts());
            Optional<BrokerException> overrun =
                    receipts.count() > 0 ? rolledBack.timeLimitExceeded(why.exception()) : Optional.empty();
            Blame blame = overrun.map(Blame::of).orElse(why);
            boolean counts =
                    overrun.isPresent() || (blame.counts() && receipts.count() > 0 && !rolledBack.wasInterrupted());
            if (counts && (metFullPool || blame.metFullPool())) {
                awaitRoom(receipts, blame, pauses);
            } else if (counts && listener && receipts.isBatch()) {
                split(receipts, blame);
            } else if (counts && blame.metFullQueue()) {
                awaitRoom(receipts, blame, pauses);
            } else if (counts) {
                charge(receipts, blame, listener, pauses);
                charged = true;
            }
        } catch (StoreUnreachableException e) {
            LOG.debug("A rollback during an outage of the store is not counted.", e);
        } catch (BrokerException e) {
            LOG.warn("A rollback could not be counted against its messages, which stay in their queue.", e);
        } finally {
            if (!charged && receipts.wereShown()) {
                uncounted.add(receipts.spans());
            }
            receipts.sources()
                    .forEach(source -> holdBacks.counted(source, start + pauses.getOrDefault(source.group(), 0L)));
        }
    }

    /** Counts an attempt that its process did not survive. Only one that was made alone can be a message's last. */
    void chargeCrash(Span message, Receipts.Source source, Blame blame, boolean alone) {
        for (Charge charge : engine.store().charge(List.of(message), Integer.MAX_VALUE, engine.now(), blame.text())) {
            Queue queue = queueOf(source);
            LOG.warn(
                    "Attempt {} at {} on queue {} failed: {}",
                    charge.failures(),
                    describe(charge.handle(), charge.sequence(), charge.type(), source.group()),
                    queue.name(),
                    blame.reason());
            if (alone && queue.poisonHandling().actsAfter(attempts(queue, charge))) {
                actions.take(queue, charge, source, blame);
            }
        }
    }

    /** The picks before the first that is to go alone; or that one, if it is the very first. */
    private static List<Pick> upTo(List<Pick> picks, Predicate<Pick> alone) {
        return alone.test(picks.get(0))
                ? picks.subList(0, 1)
                : picks.stream().takeWhile(alone.negate()).toList();
    }

    /** A RECEIVE on a queue that is only disabled keeps SQL Server's rule, as no message is given up there. */
    private boolean isTriedAlone(Pick pick, boolean paced) {
        PoisonHandling handling = queueOf(pick).poisonHandling();
        return (paced && crashSuspects.isRepeated(pick))
                || (handling.isTriedAlone(pick.message().failures().count())
                        && (paced || handling.action() != PoisonHandling.Action.DISABLE_QUEUE));
    }

    private boolean hasWaitedLong(Receipts.FromQueue earlier) {
        return clock.millis() - earlier.since() >= LONGEST_ALONE_MILLIS;
    }

    /** The message is not at fault, and must not be given up because something further on is slow. */
    private void awaitRoom(Receipts receipts, Blame blame, Map<UUID, Long> pauses) {
        for (Receipts.Source source : receipts.sources()) {
            pauses.put(source.group(), UNCOUNTED_PAUSE_MILLIS);
            LOG.warn(
                    "Group {} waits {} ms, and no attempt is counted: {}",
                    source.group(),
                    UNCOUNTED_PAUSE_MILLIS,
                    blame.reason());
        }
    }

    private void split(Receipts receipts, Blame blame) {
        if (suspects.size() >= MOST_SUSPECTS) {
            suspects.clear();
        }
        for (Receipts.Source source : receipts.sources()) {
            suspects.put(source.group(), receipts.count());
            LOG.info(
                    "A delivery of {} messages of group {} failed, so they now go one at a time: {}",
                    receipts.count(),
                    source.group(),
                    blame.reason());
        }
    }

    private void charge(Receipts receipts, Blame blame, boolean listener, Map<UUID, Long> pauses) {
        // Another node may have tried the message before this count is stored. Counting both would shorten the
        // back-off.
        int atMost = listener ? receipts.mostFailures() : Integer.MAX_VALUE;
        long waived = listener ? 0 : waivedPause(receipts);
        List<Charge> charges = engine.store().charge(receipts.spans(), atMost, engine.now() - waived, blame.text());
        for (Charge charge : charges) {
            Receipts.Source source = receipts.sourceOf(charge.handle());
            pauses.merge(source.group(), Math.max(0, judge(charge, source, receipts, blame) - waived), Math::max);
        }
        if (listener && charges.isEmpty()) {
            // Counted elsewhere, or a Timer or Error that the transaction made itself and the sweeper has yet to store.
            receipts.sources().forEach(source -> pauses.put(source.group(), UNCOUNTED_PAUSE_MILLIS));
        }
    }

    /** A batch that has failed twice goes one at a time from now on, and its good messages need not wait for that. */
    private long waivedPause(Receipts receipts) {
        if (receipts.count() == 1 || receipts.mostFailures() != 1) {
            return 0;
        }
        return receipts.sources().stream()
                .map(source -> queueOf(source).poisonHandling())
                .mapToLong(handling -> handling.enabled() && handling.backoff() == null
                        ? handling.pauseAfter(2, receipts.isPaced())
                        : 0)
                .min()
                .orElse(0);
    }

    /** Takes the poison action if that is due. Returns how long the group waits. */
    private long judge(Charge charge, Receipts.Source source, Receipts receipts, Blame blame) {
        Queue queue = queueOf(source);
        PoisonHandling handling = queue.poisonHandling();
        int attempts = attempts(queue, charge);
        boolean alone = receipts.count() == 1;
        // The groups of one batch fail together for one bad message, which says nothing of an outage.
        boolean held =
                receipts.isPaced() && (alone || attempts > 2) && failingQueues.failed(queue, source.group(), attempts);
        boolean last = handling.actsAfter(attempts)
                || (receipts.isPaced() && attempts > handling.maxAttempts() && failingQueues.hasGivenUp(queue.id()));
        if (last && !held) {
            failingQueues.dealtWith(queue, source.group());
            actions.take(queue, charge, source, blame);
            return 0;
        }
        long pause = last
                ? Math.max(UNCOUNTED_PAUSE_MILLIS, handling.pauseAfter(attempts - 1, true))
                : handling.pauseAfter(attempts, receipts.isPaced());
        if (receipts.isPaced()
                && (alone || receipts.mostFailures() > 1 || receipts.sources().size() == 1)) {
            LOG.warn(
                    "Attempt {} at {} on queue {} failed. Its group waits {} ms: {}",
                    charge.failures(),
                    describe(charge.handle(), charge.sequence(), charge.type(), source.group()),
                    queue.name(),
                    pause,
                    blame.reason());
        }
        return pause;
    }

    private static int attempts(Queue queue, Charge charge) {
        return queue.attemptsOf(charge.handle(), charge.sequence(), charge.failures());
    }

    private Queue queueOf(Pick pick) {
        return engine.catalogs().current().queueOf(pick.dialog().terms().service());
    }

    private Queue queueOf(Receipts.Source source) {
        return engine.catalogs().current().queueOf(source.service());
    }

    static String describe(UUID dialog, long sequence, String type, UUID group) {
        return "message %d ('%s') of dialog %s in group %s".formatted(sequence, type, dialog, group);
    }
}
