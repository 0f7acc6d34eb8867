package dev.parley.engine.poison;

import dev.parley.MessageKind;
import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.MonotonicClock;
import dev.parley.engine.table.Tables;
import dev.parley.engine.work.Candidate;
import dev.parley.engine.work.RowBuffer;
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
public final class Redelivery {

    private static final Logger LOG = LoggerFactory.getLogger(Redelivery.class);

    private static final int MOST_SUSPECTS = 10_000;

    /** A transaction that still asks for more after this long will not end without, and so gets more. */
    private static final long LONGEST_ALONE_MILLIS = 60_000;

    private final Catalogs catalogs;
    private final MonotonicClock clock;
    private final RedeliveryDelays delays;
    private final CrashSuspects crashSuspects;
    private final RetryPauses pauses;
    private final DeliveryCounts deliveryCounts;

    /** For groups whose last batch failed: how many more messages go one at a time. Losing an entry costs a retry. */
    private final ConcurrentMap<UUID, Integer> suspects = new ConcurrentHashMap<>();

    /** Groups received from in transactions whose locks the application's container frees, before it tells us why. */
    private final ConcurrentMap<UUID, ConsumedMessages> awaitingOutcome = new ConcurrentHashMap<>();

    Redelivery(
            Catalogs catalogs,
            MonotonicClock clock,
            RedeliveryDelays delays,
            CrashSuspects crashSuspects,
            RetryPauses pauses,
            DeliveryCounts deliveryCounts) {
        this.catalogs = catalogs;
        this.clock = clock;
        this.delays = delays;
        this.crashSuspects = crashSuspects;
        this.pauses = pauses;
        this.deliveryCounts = deliveryCounts;
    }

    public Set<UUID> heldBack() {
        if (awaitingOutcome.isEmpty()) {
            return delays.groups();
        }
        Set<UUID> groups = new HashSet<>(awaitingOutcome.keySet());
        groups.addAll(delays.groups());
        return groups;
    }

    /** Whether the group is kept from the transaction that has these receipts. */
    public boolean holdsBack(UUID group, ConsumedMessages asker) {
        // In this order, as a rollback holds the group back before it stops awaiting its outcome.
        return awaitingOutcome.getOrDefault(group, asker) != asker
                || delays.groups().contains(group);
    }

    public void awaitOutcome(ConsumedMessages consumed) {
        consumed.sources().forEach(source -> awaitingOutcome.put(source.group(), consumed));
    }

    public void outcomeKnown(ConsumedMessages consumed) {
        consumed.sources().forEach(source -> awaitingOutcome.remove(source.group(), consumed));
    }

    /** Call before a rollback frees the locks, so that nobody takes the messages before they have been charged. */
    public void holdBack(ConsumedMessages consumed) {
        consumed.sources().forEach(delays::holdUntilCounted);
    }

    /**
     * How much of a claimed batch a listener gets now. A message that has failed before goes alone, in its time. So does an
     * Error, as a listener that ends the dialog for it would never be shown the rest.
     */
    public List<Candidate> admit(List<Candidate> candidates, ConsumedMessages asker, RowBuffer rows) {
        if (candidates.isEmpty()
                || awaitsCrashCount(candidates.get(0), rows)
                || mustWait(candidates.get(0), asker, true)) {
            return List.of();
        }
        UUID group = candidates.get(0).dialog().group();
        boolean suspect = suspects.containsKey(group);
        suspects.computeIfPresent(group, (unused, left) -> left > 1 ? left - 1 : null);
        return upTo(
                candidates,
                candidate -> suspect
                        || candidate.message().failures().count() > 0
                        || candidate.message().kind() == MessageKind.ERROR
                        || isCrashSuspect(candidate));
    }

    /** What a RECEIVE or a JMS consumer may add to its transaction, as a message's last attempts are made alone. */
    public List<Candidate> join(List<Candidate> candidates, ConsumedMessages asker, boolean paced) {
        if (candidates.isEmpty()) {
            return candidates;
        }
        Queue queue = queueOf(candidates.get(0));
        ConsumedMessages.FromQueue earlier = asker.queues().get(queue.id());
        if (earlier == null) {
            return upTo(candidates, candidate -> isTriedAlone(queue, candidate, paced));
        }
        return hasWaitedLong(earlier)
                ? candidates
                : candidates.stream()
                        .takeWhile(candidate -> !earlier.alone() && !isTriedAlone(queue, candidate, paced))
                        .toList();
    }

    /** Whether the transaction has a message of this queue that no other may join. */
    public boolean isAlone(Queue queue, ConsumedMessages asker) {
        ConsumedMessages.FromQueue earlier = asker.queues().get(queue.id());
        return earlier != null && earlier.alone() && !hasWaitedLong(earlier);
    }

    /** Notes that a message is being consumed. */
    public void consuming(Candidate candidate, ConsumedMessages consumed, RowBuffer rows, boolean paced) {
        Queue queue = queueOf(candidate);
        boolean application = candidate.message().kind() == MessageKind.APPLICATION;
        consumed.queues()
                .compute(
                        queue.id(),
                        (id, first) -> first == null
                                ? new ConsumedMessages.FromQueue(
                                        clock.millis(), isTriedAlone(queue, candidate, paced), application)
                                : new ConsumedMessages.FromQueue(
                                        first.since(), first.alone(), first.application() || application));
        if (!paced) {
            return;
        }
        consumed.markPaced();
        long left = pauses.left(queue, candidate, true);
        if (left > 0) {
            consumed.markEarly(clock.millis() + left);
        }
        if (isCrashSuspect(candidate) && crashSuspects.begin(candidate)) {
            UUID handle = candidate.dialog().terms().handle();
            consumed.storedAttempts().add(handle);
            rows.delete(Tables.DELIVERY_ATTEMPT, handle);
        }
    }

    /** Whether a group's turn has not come yet, in which case it is held back. The group need not be locked. */
    public boolean mustWait(Candidate first, ConsumedMessages asker, boolean paced) {
        ConsumedMessages.Source source = sourceOf(first);
        if (holdsBack(source.group(), asker)) {
            return true;
        }
        Queue queue = queueOf(first);
        long left = pauses.left(queue, first, paced);
        if (left > 0 && !pauses.isCutShort(queue, first)) {
            delays.holdUntil(source, clock.millis() + left);
            return true;
        }
        // Without pauses, a failure that another node has yet to store changes nothing about this attempt's time.
        boolean hasPauses = paced || queue.poisonHandling().backoff() != null;
        boolean waits = (hasPauses && deliveryCounts.isBeingCountedElsewhere(first))
                || (paced && crashSuspects.isRepeated(first) && !crashSuspects.takeTurn(asker));
        if (waits) {
            delays.holdUntilNextSweep(source);
        }
        return waits;
    }

    /** Whether a locked group must wait for the sweeper to count an attempt that another node did not survive. */
    public boolean awaitsCrashCount(Candidate first, RowBuffer rows) {
        boolean hadElsewhere = deliveryCounts.hasOthersMark(first) && !deliveryCounts.isBeingCountedElsewhere(first);
        boolean waits = crashSuspects.attempts().findsUncounted(first, rows, hadElsewhere);
        if (waits) {
            delays.holdUntilNextSweep(sourceOf(first));
        }
        return waits;
    }

    private boolean isCrashSuspect(Candidate candidate) {
        return crashSuspects.isSuspect(candidate, deliveryCounts.hasOthersMark(candidate));
    }

    private static ConsumedMessages.Source sourceOf(Candidate candidate) {
        return new ConsumedMessages.Source(
                candidate.dialog().group(), candidate.dialog().terms().service());
    }

    /** The picks before the first that is to go alone; or that one, if it is the very first. */
    private static List<Candidate> upTo(List<Candidate> candidates, Predicate<Candidate> alone) {
        return alone.test(candidates.get(0))
                ? candidates.subList(0, 1)
                : candidates.stream().takeWhile(alone.negate()).toList();
    }

    /** A RECEIVE keeps SQL Server's rule on a queue that gives no message up. */
    private boolean isTriedAlone(Queue queue, Candidate candidate, boolean paced) {
        PoisonHandling handling = queue.poisonHandling();
        return (paced && crashSuspects.isRepeated(candidate))
                || (handling.isTriedAlone(candidate.message().failures().count())
                        && (paced || (handling.enabled() && handling.action() != PoisonHandling.Action.DISABLE_QUEUE)));
    }

    private boolean hasWaitedLong(ConsumedMessages.FromQueue earlier) {
        return clock.millis() - earlier.since() >= LONGEST_ALONE_MILLIS;
    }

    /** A listener's batch has failed, and it is not known for which message. */
    void split(ConsumedMessages consumed, RollbackCause cause) {
        if (suspects.size() >= MOST_SUSPECTS) {
            suspects.clear();
        }
        for (ConsumedMessages.Source source : consumed.sources()) {
            suspects.put(source.group(), consumed.count());
            LOG.info(
                    "A delivery of {} messages of group {} failed, so they now go one at a time: {}",
                    consumed.count(),
                    source.group(),
                    cause.reason());
        }
    }

    private Queue queueOf(Candidate candidate) {
        return catalogs.current().ownQueueOf(candidate.dialog().terms().service());
    }
}
