package dev.parley.engine;

import dev.parley.MessageKind;
import dev.parley.engine.catalog.PoisonHandling;
import dev.parley.engine.catalog.Queue;
import dev.parley.engine.store.Box;
import dev.parley.engine.store.Message;
import dev.parley.engine.store.Note;
import dev.parley.engine.store.Span;
import dev.parley.engine.store.StoreTransaction;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when a transaction may have a message that has failed or is suspect, and with which others. Thread-safe. */
final class Redelivery {

    private static final Logger LOG = LoggerFactory.getLogger(Redelivery.class);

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
    private final UncountedDeliveries uncounted = new UncountedDeliveries();

    /** For groups whose last batch failed: how many more messages go one at a time. Losing an entry costs a retry. */
    private final ConcurrentMap<UUID, Integer> suspects = new ConcurrentHashMap<>();

    /** Groups received from in transactions whose locks the application's container frees, before it tells us why. */
    private final ConcurrentMap<UUID, Receipts> awaitingOutcome = new ConcurrentHashMap<>();

    Redelivery(
            Engine engine,
            MonotonicClock clock,
            HoldBacks holdBacks,
            CrashSuspects crashSuspects,
            FailingQueues failingQueues) {
        this.failingQueues = failingQueues;
        this.engine = engine;
        this.clock = clock;
        this.holdBacks = holdBacks;
        this.crashSuspects = crashSuspects;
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

    /** Notes that a message is being consumed. */
    void consuming(Pick pick, Receipts receipts, Notes notes, boolean paced) {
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
            long now = clock.millis();
            long left = pauseLeft(pick, true);
            if (left > 0) {
                receipts.markEarly(now + left);
            }
        }
        if (paced && crashSuspects.isSuspect(pick) && crashSuspects.begin(pick)) {
            receipts.storedAttempts().add(handle);
            notes.set(Note.Kind.ATTEMPT, handle, null);
        }
    }

    /** A message's earlier deliveries, known or possible, that were not counted as failures. */
    int uncounted(Pick pick) {
        return uncounted.of(pick.dialog().terms().handle(), pick.message().sequence())
                + (crashSuspects.mayHaveBeenDelivered(pick.message()) ? 1 : 0);
    }

    /** JMS must flag a message that another node had, even if that node's crash has not been noticed yet. */
    void checkOtherNodes(Pick pick, StoreTransaction store) {
        UUID handle = pick.dialog().terms().handle();
        long sequence = pick.message().sequence();
        boolean isFirst = pick.message().failures().count() == 0 && uncounted(pick) == 0;
        if (isFirst && store.markDelivered(handle, sequence) && !uncounted.wasPutBack(handle, sequence)) {
            uncounted.add(List.of(new Span(Box.QUEUE, handle, sequence, sequence)), 1);
        }
    }

    /** The rollback of these messages was not counted as a failure. */
    void notCounted(Receipts receipts) {
        uncounted.add(receipts.spans(), receipts.wereShown() ? 1 : 0);
    }

    /** Whether a claimed group is still backing off. That follows from its message, so it holds across nodes and restarts. */
    boolean mustWait(Pick first, Receipts asker, boolean paced) {
        Receipts.Source source = new Receipts.Source(
                first.dialog().group(), first.dialog().terms().service());
        long now = clock.millis();
        long left = pauseLeft(first, paced);
        if (left > 0 && !hasRecoveredSince(first)) {
            holdBacks.holdUntil(source, now + left);
            return true;
        }
        if (paced && crashSuspects.isRepeated(first) && !crashSuspects.takeTurn(asker)) {
            holdBacks.holdUntil(source, clock.millis() + TURN_PAUSE_MILLIS);
        }
        return holdsBack(source.group(), asker);
    }

    private long pauseLeft(Pick pick, boolean paced) {
        Message.Failures failures = pick.message().failures();
        if (failures.count() == 0) {
            return 0;
        }
        Queue queue = queueOf(pick);
        int attempts =
                queue.attemptsOf(pick.dialog().terms().handle(), pick.message().sequence(), failures.count());
        long since = clock.since(failures.lastAt());
        return since > -CLOCK_SKEW_MILLIS
                ? Math.max(0, queue.poisonHandling().pauseAfter(attempts, paced) - Math.max(0, since))
                : 0;
    }

    /** The end of an outage cuts a default pause short. Should that early attempt fail, it is not counted. */
    private boolean hasRecoveredSince(Pick pick) {
        Queue queue = queueOf(pick);
        return queue.poisonHandling().backoff() == null
                && failingQueues.hasRecoveredWithin(
                        queue.id(), clock.since(pick.message().failures().lastAt()));
    }

    /** The picks before the first that is to go alone; or that one, if it is the very first. */
    private static List<Pick> upTo(List<Pick> picks, Predicate<Pick> alone) {
        return alone.test(picks.get(0))
                ? picks.subList(0, 1)
                : picks.stream().takeWhile(alone.negate()).toList();
    }

    /** A RECEIVE keeps SQL Server's rule on a queue that gives no message up. */
    private boolean isTriedAlone(Pick pick, boolean paced) {
        PoisonHandling handling = queueOf(pick).poisonHandling();
        return (paced && crashSuspects.isRepeated(pick))
                || (handling.isTriedAlone(pick.message().failures().count())
                        && (paced || (handling.enabled() && handling.action() != PoisonHandling.Action.DISABLE_QUEUE)));
    }

    private boolean hasWaitedLong(Receipts.FromQueue earlier) {
        return clock.millis() - earlier.since() >= LONGEST_ALONE_MILLIS;
    }

    /** A listener's batch has failed, and it is not known for which message. */
    void split(Receipts receipts, Blame blame) {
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

    private Queue queueOf(Pick pick) {
        return engine.catalogs().current().ownQueueOf(pick.dialog().terms().service());
    }
}
