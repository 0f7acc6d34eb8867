package dev.parley.engine;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.Queue;
import dev.parley.engine.store.Charge;
import dev.parley.engine.store.Message;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoreUnreachableException;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts rollbacks against messages, spaces out their redelivery, and disables a queue at the limit. Thread-safe. */
final class Poison {

    private static final Logger LOG = LoggerFactory.getLogger(Poison.class);

    private static final long UNCOUNTED_PAUSE_MILLIS = 1_000;

    /** A failure further in the future than this was timed by a wrong clock, and must not hold its group until then. */
    private static final long CLOCK_SKEW_MILLIS = 30_000;

    private static final int MOST_SUSPECTS = 10_000;

    private final Engine engine;
    private final HoldBacks holdBacks;

    /** For groups whose last batch failed: how many more messages go one at a time. Losing an entry costs a retry. */
    private final ConcurrentMap<UUID, Integer> suspects = new ConcurrentHashMap<>();

    /** Groups received from in transactions whose locks the application's container frees, before it tells us why. */
    private final ConcurrentMap<UUID, Receipts> awaitingOutcome = new ConcurrentHashMap<>();

    Poison(Engine engine, Signals signals, InstantSource clock) {
        this.engine = engine;
        holdBacks = new HoldBacks(signals, clock);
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

    void releaseDue() {
        holdBacks.releaseDue();
    }

    /** Call before a rollback frees the locks, so that nobody takes the messages before they have been charged. */
    void holdBack(Receipts receipts) {
        receipts.sources().forEach(holdBacks::holdUntilCounted);
    }

    /** How much of a claimed batch a listener gets now. A message that has failed before goes alone, in its time. */
    List<Pick> admit(List<Pick> picks, Receipts asker) {
        if (picks.isEmpty() || mustWait(picks.get(0), asker, true)) {
            return List.of();
        }
        UUID group = picks.get(0).dialog().group();
        boolean suspect = suspects.containsKey(group);
        suspects.computeIfPresent(group, (unused, left) -> left > 1 ? left - 1 : null);
        return suspect || picks.get(0).message().failures().count() > 0
                ? picks.subList(0, 1)
                : picks.stream()
                        .takeWhile(pick -> pick.message().failures().count() == 0)
                        .toList();
    }

    /** Whether a claimed group is still backing off. That follows from its message, so it holds across nodes and restarts. */
    boolean mustWait(Pick first, Receipts asker, boolean listener) {
        Message.Failures failures = first.message().failures();
        Receipts.Source source = new Receipts.Source(
                first.dialog().group(), first.dialog().terms().service());
        if (failures.count() > 0) {
            long pause = queueOf(source).poisonHandling().pauseAfter(failures.count(), listener);
            long now = engine.now();
            if (pause > 0 && now < failures.lastAt() + pause && failures.lastAt() - now < CLOCK_SKEW_MILLIS) {
                holdBacks.holdUntil(source, failures.lastAt() + pause);
                return true;
            }
        }
        return holdsBack(source.group(), asker);
    }

    /**
     * Call after the rollback that {@link #holdBack} announced.
     *
     * @param listener whether a listener had the messages, whose failed batches are split and whose retries back off
     */
    void settle(Receipts receipts, Blame why, boolean listener, StoreTransaction rolledBack) {
        Map<UUID, Long> retryAt = new HashMap<>();
        try {
            Optional<BrokerException> overrun =
                    receipts.count() > 0 ? rolledBack.timeLimitExceeded(why.exception()) : Optional.empty();
            Blame blame = overrun.map(Blame::of).orElse(why);
            boolean counts =
                    overrun.isPresent() || (blame.counts() && receipts.count() > 0 && !rolledBack.wasInterrupted());
            if (counts && blame.metFullPool()) {
                awaitRoom(receipts, blame, retryAt);
            } else if (counts && listener && receipts.isBatch()) {
                split(receipts, blame);
            } else if (counts && blame.metFullQueue()) {
                awaitRoom(receipts, blame, retryAt);
            } else if (counts) {
                charge(receipts, blame, listener, retryAt);
            }
        } catch (StoreUnreachableException e) {
            LOG.debug("A rollback during an outage of the store is not counted.", e);
        } catch (BrokerException e) {
            LOG.warn("A rollback could not be counted against its messages, which stay in their queue.", e);
        } finally {
            receipts.sources().forEach(source -> holdBacks.counted(source, retryAt.getOrDefault(source.group(), 0L)));
        }
    }

    /** The message is not at fault, and must not be given up because a queue further on is slow. */
    private void awaitRoom(Receipts receipts, Blame blame, Map<UUID, Long> retryAt) {
        for (Receipts.Source source : receipts.sources()) {
            retryAt.put(source.group(), engine.now() + UNCOUNTED_PAUSE_MILLIS);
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

    private void charge(Receipts receipts, Blame blame, boolean listener, Map<UUID, Long> retryAt) {
        long now = engine.now();
        // Another node may have tried the message before this count is stored. Counting both would shorten the
        // back-off.
        int atMost = listener ? receipts.mostFailures() : Integer.MAX_VALUE;
        List<Charge> charges = engine.store().charge(receipts.spans(), atMost, now, blame.text());
        for (Charge charge : charges) {
            Receipts.Source source = receipts.sourceOf(charge.handle());
            Queue queue = queueOf(source);
            long pause = queue.poisonHandling().pauseAfter(charge.failures(), listener);
            retryAt.merge(source.group(), pause == 0 ? 0 : now + pause, Math::max);
            if (queue.poisonHandling().disablesQueueAt(charge.failures())) {
                disable(queue, charge, source.group(), blame);
            } else if (queue.poisonHandling().quarantines(charge.failures())) {
                engine.runAlone(statements -> statements.screen(charge.handle()));
            } else if (listener) {
                LOG.warn(
                        "Attempt {} at {} on queue {} failed. Its group waits {} ms: {}",
                        charge.failures(),
                        describe(charge.handle(), charge.sequence(), charge.type(), source.group()),
                        queue.name(),
                        pause,
                        blame.reason());
            }
        }
        if (listener && charges.isEmpty()) {
            // Counted elsewhere, or a Timer or Error that the transaction made itself and the sweeper has yet to store.
            receipts.sources().forEach(source -> retryAt.put(source.group(), now + UNCOUNTED_PAUSE_MILLIS));
        }
    }

    private void disable(Queue queue, Charge charge, UUID group, Blame blame) {
        if (!queue.enabled() || queue.isBuiltIn()) {
            return;
        }
        engine.catalogs().edit(draft -> draft.poison(queue.id(), engine.now(), charge.handle(), charge.sequence()));
        // The command ends its line, since a logger may append the exception to the last one.
        LOG.error(
                "Queue {} is now disabled, because {} was rolled back {} times. Nothing is lost. Mend the cause or end"
                        + " the dialog, then resume the queue with: {}\nThe last failure: {}",
                queue.name(),
                describe(charge.handle(), charge.sequence(), charge.type(), group),
                charge.failures(),
                ShellCommands.running(Refusals.enabling(queue), engine.store()),
                blame.reason(),
                blame.exception());
    }

    private Queue queueOf(Receipts.Source source) {
        return engine.catalogs().current().queueOf(source.service());
    }

    static String describe(UUID dialog, long sequence, String type, UUID group) {
        return "message %d ('%s') of dialog %s in group %s".formatted(sequence, type, dialog, group);
    }
}
