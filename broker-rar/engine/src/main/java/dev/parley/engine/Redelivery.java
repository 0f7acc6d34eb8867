package dev.parley.engine;

import dev.parley.MessageKind;
import dev.parley.engine.catalog.PoisonHandling;
import dev.parley.engine.catalog.Queue;
import dev.parley.engine.store.Note;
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

    private static final int MOST_SUSPECTS = 10_000;

    /** A transaction that still asks for more after this long will not end without, and so gets more. */
    private static final long LONGEST_ALONE_MILLIS = 60_000;

    private final Engine engine;
    private final MonotonicClock clock;
    private final HoldBacks holdBacks;
    private final CrashSuspects crashSuspects;
    private final RetryPauses pauses;
    private final DeliveryCounts deliveryCounts;

    /** For groups whose last batch failed: how many more messages go one at a time. Losing an entry costs a retry. */
    private final ConcurrentMap<UUID, Integer> suspects = new ConcurrentHashMap<>();

    /** Groups received from in transactions whose locks the application's container frees, before it tells us why. */
    private final ConcurrentMap<UUID, Receipts> awaitingOutcome = new ConcurrentHashMap<>();

    Redelivery(
            Engine engine,
            MonotonicClock clock,
            HoldBacks holdBacks,
            CrashSuspects crashSuspects,
            RetryPauses pauses,
            DeliveryCounts deliveryCounts) {
        this.engine = engine;
        this.clock = clock;
        this.holdBacks = holdBacks;
        this.crashSuspects = crashSuspects;
        this.pauses = pauses;
        this.deliveryCounts = deliveryCounts;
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

    /** Call before a rollback frees the locks, so that nobody takes the messages before they have been charged. */
    void holdBack(Receipts receipts) {
        receipts.sources().forEach(holdBacks::holdUntilCounted);
    }

    /**
     * How much of a claimed batch a listener gets now. A message that has failed before goes alone, in its time. So does an
     * Error, as a listener that ends the dialog for it would never be shown the rest.
     */
    List<Pick> admit(List<Pick> picks, Receipts asker, Notes notes) {
        if (picks.isEmpty() || awaitsCrashCount(picks.get(0), notes) || mustWait(picks.get(0), asker, true)) {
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
                        || isCrashSuspect(pick));
    }

    /** What a RECEIVE or a JMS consumer may add to its transaction, as a message's last attempts are made alone. */
    List<Pick> join(List<Pick> picks, Receipts asker, boolean paced) {
        if (picks.isEmpty()) {
            return picks;
        }
        Queue queue = queueOf(picks.get(0));
        Receipts.FromQueue earlier = asker.queues().get(queue.id());
        if (earlier == null) {
            return upTo(picks, pick -> isTriedAlone(queue, pick, paced));
        }
        return hasWaitedLong(earlier)
                ? picks
                : picks.stream()
                        .takeWhile(pick -> !earlier.alone() && !isTriedAlone(queue, pick, paced))
                        .toList();
    }

    /** Whether the transaction has a message of this queue that no other may join. */
    boolean isAlone(Queue queue, Receipts asker) {
        Receipts.FromQueue earlier = asker.queues().get(queue.id());
        return earlier != null && earlier.alone() && !hasWaitedLong(earlier);
    }

    /** Notes that a message is being consumed. */
    void consuming(Pick pick, Receipts receipts, Notes notes, boolean paced) {
        Queue queue = queueOf(pick);
        boolean application = pick.message().kind() == MessageKind.APPLICATION;
        receipts.queues()
                .compute(
                        queue.id(),
                        (id, first) -> first == null
                                ? new Receipts.FromQueue(clock.millis(), isTriedAlone(queue, pick, paced), application)
                                : new Receipts.FromQueue(
                                        first.since(), first.alone(), first.application() || application));
        if (!paced) {
            return;
        }
        receipts.markPaced();
        long left = pauses.left(queue, pick, true);
        if (left > 0) {
            receipts.markEarly(clock.millis() + left);
        }
        if (isCrashSuspect(pick) && crashSuspects.begin(pick)) {
            UUID handle = pick.dialog().terms().handle();
            receipts.storedAttempts().add(handle);
            notes.set(Note.Kind.ATTEMPT, handle, null);
        }
    }

    /** Whether a group's turn has not come yet, in which case it is held back. The group need not be locked. */
    boolean mustWait(Pick first, Receipts asker, boolean paced) {
        Receipts.Source source = sourceOf(first);
        if (holdsBack(source.group(), asker)) {
            return true;
        }
        Queue queue = queueOf(first);
        long left = pauses.left(queue, first, paced);
        if (left > 0 && !pauses.isCutShort(queue, first)) {
            holdBacks.holdUntil(source, clock.millis() + left);
            return true;
        }
        // Without pauses, a failure that another node has yet to store changes nothing about this attempt's time.
        boolean hasPauses = paced || queue.poisonHandling().backoff() != null;
        boolean waits = (hasPauses && deliveryCounts.isBeingCountedElsewhere(first))
                || (paced && crashSuspects.isRepeated(first) && !crashSuspects.takeTurn(asker));
        if (waits) {
            holdBacks.holdUntilNextSweep(source);
        }
        return waits;
    }

    /** Whether a locked group must wait for the sweeper to count an attempt that another node did not survive. */
    boolean awaitsCrashCount(Pick first, Notes notes) {
        boolean hadElsewhere = deliveryCounts.hasOthersMark(first) && !deliveryCounts.isBeingCountedElsewhere(first);
        boolean waits = crashSuspects.attempts().findsUncounted(first, notes, hadElsewhere);
        if (waits) {
            holdBacks.holdUntilNextSweep(sourceOf(first));
        }
        return waits;
    }

    private boolean isCrashSuspect(Pick pick) {
        return crashSuspects.isSuspect(pick, deliveryCounts.hasOthersMark(pick));
    }

    private static Receipts.Source sourceOf(Pick pick) {
        return new Receipts.Source(pick.dialog().group(), pick.dialog().terms().service());
    }

    /** The picks before the first that is to go alone; or that one, if it is the very first. */
    private static List<Pick> upTo(List<Pick> picks, Predicate<Pick> alone) {
        return alone.test(picks.get(0))
                ? picks.subList(0, 1)
                : picks.stream().takeWhile(alone.negate()).toList();
    }

    /** A RECEIVE keeps SQL Server's rule on a queue that gives no message up. */
    private boolean isTriedAlone(Queue queue, Pick pick, boolean paced) {
        PoisonHandling handling = queue.poisonHandling();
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
