package dev.parley.engine.poison;

import dev.parley.MessageKind;
import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.MonotonicClock;
import dev.parley.engine.node.PrefetchLeases;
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

    /**
     * After this long, a transaction with a message that is tried alone may receive others too, as it may be waiting
     * for them before it commits.
     */
    private static final long LONGEST_ALONE_MILLIS = 60_000;

    private final Catalogs catalogs;
    private final MonotonicClock clock;
    private final RedeliveryDelays delays;
    private final CrashSuspects crashSuspects;
    private final RetryPauses pauses;
    private final DeliveryCounts deliveryCounts;
    private final PrefetchLeases prefetchLeases;

    /**
     * For each group whose last batch failed, how many more messages are delivered singly. Losing an entry costs one
     * retry.
     */
    private final ConcurrentMap<UUID, Integer> suspects = new ConcurrentHashMap<>();

    /**
     * The groups that joined transactions have received from. The container frees their locks before it reports the
     * outcome, so they are kept from other readers until then.
     */
    private final ConcurrentMap<UUID, ConsumedMessages> awaitingOutcome = new ConcurrentHashMap<>();

    Redelivery(
            Catalogs catalogs,
            MonotonicClock clock,
            RedeliveryDelays delays,
            CrashSuspects crashSuspects,
            RetryPauses pauses,
            DeliveryCounts deliveryCounts,
            PrefetchLeases prefetchLeases) {
        this.catalogs = catalogs;
        this.clock = clock;
        this.delays = delays;
        this.crashSuspects = crashSuspects;
        this.pauses = pauses;
        this.deliveryCounts = deliveryCounts;
        this.prefetchLeases = prefetchLeases;
    }

    public Set<UUID> heldBack() {
        if (awaitingOutcome.isEmpty()) {
            return delays.groups();
        }
        Set<UUID> groups = new HashSet<>(awaitingOutcome.keySet());
        groups.addAll(delays.groups());
        return groups;
    }

    /** About the size of {@link #heldBack}, at no cost. */
    public int heldBackCount() {
        return awaitingOutcome.size() + delays.groups().size();
    }

    /** Whether the group is kept from the asking transaction. */
    public boolean holdsBack(UUID group, ConsumedMessages asker) {
        // The order of the checks matters: a rollback adds the group to the delays before it removes it from
        // awaitingOutcome.
        return awaitingOutcome.getOrDefault(group, asker) != asker
                || delays.groups().contains(group)
                || asker.acquired().hasGroup(group);
    }

    public void awaitOutcome(ConsumedMessages consumed) {
        consumed.takeNewSources().forEach(source -> awaitingOutcome.put(source.group(), consumed));
    }

    public void outcomeKnown(ConsumedMessages consumed) {
        consumed.sources().forEach(source -> awaitingOutcome.remove(source.group(), consumed));
    }

    /**
     * Call before a rollback frees the locks, so that nobody takes the messages before the failure has been counted.
     */
    public void holdBack(ConsumedMessages consumed) {
        consumed.sources().forEach(delays::holdUntilCounted);
    }

    /**
     * The part of a claimed batch that a listener gets now. A message that has failed goes alone, after its pause. An
     * Error goes alone too, as a listener that ends the dialog for it would never see the rest. So does a reminder,
     * which the listener may cancel for a message before it.
     */
    public List<Candidate> admit(List<Candidate> candidates, ConsumedMessages asker, RowBuffer rows) {
        if (candidates.isEmpty()
                || awaitsOthersAttempt(candidates.get(0), rows)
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
                        || candidate.message().kind() == MessageKind.REMINDER
                        || isCrashSuspect(candidate));
    }

    /**
     * The candidates that a RECEIVE or a JMS consumer may add to its transaction. A message's last attempts are made
     * alone.
     */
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

    /** As {@link #join}, but none if the first of them {@linkplain #mustWait must wait}. */
    public List<Candidate> joinNow(List<Candidate> candidates, ConsumedMessages asker, boolean paced) {
        List<Candidate> joining = join(candidates, asker, paced);
        return joining.isEmpty() || mustWait(joining.get(0), asker, paced) ? List.of() : joining;
    }

    /** Whether the transaction has a message of this queue that must be tried alone. */
    public boolean isAlone(Queue queue, ConsumedMessages asker) {
        ConsumedMessages.FromQueue earlier = asker.queues().get(queue.id());
        return earlier != null && earlier.alone() && !hasWaitedLong(earlier);
    }

    /**
     * Records that a message is being consumed, and stores the attempt first if the message may have caused a crash.
     */
    public void consuming(Candidate candidate, ConsumedMessages consumed, RowBuffer rows, boolean paced) {
        Queue queue = queueOf(candidate);
        recordQueue(candidate, consumed, candidate.message().kind() == MessageKind.APPLICATION, paced);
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

    /** Records that a message is being acquired, so that one which must be tried alone is. */
    void acquiring(Candidate candidate, ConsumedMessages asker) {
        recordQueue(candidate, asker, false, true);
    }

    /**
     * Records that a search has passed over a message that must be tried alone. A remote consumer that fetches ahead always
     * has some message, so it now gets no more until it has settled those.
     *
     * @return whether the transaction gets no more
     */
    public boolean passedOver(Candidate candidate, ConsumedMessages asker) {
        Queue queue = queueOf(candidate);
        ConsumedMessages.FromQueue earlier = asker.queues().get(queue.id());
        if (earlier != null && asker.acquired().isUsed() && pauses.left(queue, candidate, true) == 0) {
            asker.receivedFrom(
                    queue.id(), new ConsumedMessages.FromQueue(earlier.since(), true, earlier.application()));
        }
        return isAlone(queue, asker);
    }

    private void recordQueue(Candidate candidate, ConsumedMessages consumed, boolean application, boolean paced) {
        Queue queue = queueOf(candidate);
        ConsumedMessages.FromQueue first = consumed.queues().get(queue.id());
        consumed.receivedFrom(
                queue.id(),
                first == null
                        ? new ConsumedMessages.FromQueue(
                                clock.millis(), isTriedAlone(queue, candidate, paced), application)
                        : new ConsumedMessages.FromQueue(
                                first.since(), first.alone(), first.application() || application));
    }

    /**
     * Keeps messages for the consumer that has them, while it goes from one transaction to the next. This node's readers pass
     * over them until the result is run. Other nodes wait because of the messages' marks, which are left as they are.
     */
    public Runnable keepForConsumer(List<AcquiredMessages.Acquired> messages) {
        List<ConsumedMessages.Source> sources = messages.stream()
                .map(message -> sourceOf(message.candidate()))
                .distinct()
                .toList();
        sources.stream()
                .map(source -> catalogs.current().ownQueueOf(source.service()).id())
                .distinct()
                .forEach(prefetchLeases::renewIfDue);
        Runnable marks = deliveryCounts.keepMarks(
                messages.stream().map(AcquiredMessages.Acquired::asDelivered).toList());
        sources.forEach(delays::holdUntilCounted);
        return () -> {
            marks.run();
            sources.forEach(source -> delays.counted(source, 0));
        };
    }

    /** Records that no transaction had the group of this first message just now. */
    public void foundFree(Candidate first) {
        deliveryCounts.foundFree(first);
    }

    /** Whether the locked group of this first message must wait. If so, it is kept from readers. */
    private boolean mustWait(Candidate first, ConsumedMessages asker, boolean paced) {
        deliveryCounts.foundFree(first);
        return isKnownToWait(first, asker, paced);
    }

    /** As {@link #mustWait}, for a group that need not be locked. */
    public boolean isKnownToWait(Candidate first, ConsumedMessages asker, boolean paced) {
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
        // The other node matters only if its failure can start a pause, or if it may be about to lock the message
        // again.
        boolean hasPauses = paced || queue.poisonHandling().backoff() != null;
        boolean waits =
                (deliveryCounts.isBeingCountedElsewhere(first) && (hasPauses || prefetchLeases.isHeld(queue.id())))
                        || (paced && crashSuspects.isRepeated(first) && !crashSuspects.takeTurn(asker));
        if (waits) {
            delays.holdUntilNextSweep(source);
        }
        return waits;
    }

    /** Whether a locked group must wait until another node's attempt is counted, by that node or as its crash. */
    public boolean awaitsOthersAttempt(Candidate first, RowBuffer rows) {
        deliveryCounts.foundFree(first);
        // The wait for the other node is not left to mustWait: it could run out between the two, and skip the search.
        boolean waits = deliveryCounts.isBeingCountedElsewhere(first)
                || crashSuspects.attempts().findsUncounted(first, rows, deliveryCounts.hasOthersMark(first));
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

    /** The candidates before the first that must go alone. If that is the very first, the result has only it. */
    private static List<Candidate> upTo(List<Candidate> candidates, Predicate<Candidate> alone) {
        return alone.test(candidates.get(0))
                ? candidates.subList(0, 1)
                : candidates.stream().takeWhile(alone.negate()).toList();
    }

    /**
     * Whether the message must be tried alone. A RECEIVE is exempt, as in SQL Server, unless the queue's action is
     * PARK, END_DIALOG or DEAD_LETTER.
     */
    private boolean isTriedAlone(Queue queue, Candidate candidate, boolean paced) {
        PoisonHandling handling = queue.poisonHandling();
        return (paced && crashSuspects.isRepeated(candidate))
                || (handling.isTriedAlone(candidate.message().failures().count())
                        && (paced || (handling.enabled() && handling.action() != PoisonHandling.Action.DISABLE_QUEUE)));
    }

    private boolean hasWaitedLong(ConsumedMessages.FromQueue earlier) {
        return clock.millis() - earlier.since() >= LONGEST_ALONE_MILLIS;
    }

    /** Has the messages of a listener's failed batch delivered singly, to find the one at fault. */
    void split(ConsumedMessages consumed, RollbackCause cause) {
        for (ConsumedMessages.Source source : consumed.sources()) {
            deliverSingly(source.group(), consumed.count());
            LOG.info(
                    "A delivery of {} messages of group {} failed, so they now go one at a time: {}",
                    consumed.count(),
                    source.group(),
                    cause.summary());
        }
    }

    void deliverSingly(UUID group, int messages) {
        if (suspects.size() >= MOST_SUSPECTS) {
            suspects.clear();
        }
        suspects.put(group, messages);
    }

    private Queue queueOf(Candidate candidate) {
        return catalogs.current().ownQueueOf(candidate.dialog().terms().service());
    }
}
