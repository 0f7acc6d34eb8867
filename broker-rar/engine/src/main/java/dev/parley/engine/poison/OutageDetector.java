package dev.parley.engine.poison;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.mailbox.PacedScan;
import dev.parley.engine.monitor.QueueMonitors;
import dev.parley.engine.node.Alerts;
import dev.parley.engine.node.MonotonicClock;
import dev.parley.engine.store.Alert;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells an outage from a bad message, by what this node's listeners and JMS consumers report. When several groups of a
 * queue are failing and none succeeds, the cause is likely to lie outside the messages. A group that has
 * been given up still counts, or a consumer that takes one after another would give up all. Thread-safe.
 */
public final class OutageDetector {

    private static final Logger LOG = LoggerFactory.getLogger(OutageDetector.class);
    private static final int FEWEST_GROUPS = 3;
    private static final int REMEMBERED_GROUPS = 16;
    private static final long LONGEST_HOLD_MILLIS = 30 * 60_000;

    /** A group that has not failed again this long after its pause no longer counts as failing. */
    private static final long QUIET_MILLIS = 5 * 60_000;

    private static final int FEW_FAILURES = 200;
    private static final long MILLIS_PER_FURTHER_FAILURE = 100;

    private static final int PAUSES_ENDED_PER_SUCCESS = 8;

    private static final long NEVER = Long.MAX_VALUE;

    /** What has happened on a queue since its last success. */
    private static final class Streak {
        final String object;
        final Map<UUID, Long> failingUntil = new LinkedHashMap<>();
        long outageSince = NEVER;
        int failures;
        long idleReads;
        int retriesSinceIdle;
        boolean givenUp;

        Streak(Queue queue) {
            object = "queue " + queue.name();
        }
    }

    /**
     * When an outage ended.
     *
     * @param failing the groups that were in a retry pause then
     * @param paused those of them whose pauses have not been ended yet
     */
    private record Recovery(long at, Set<UUID> failing, Deque<UUID> paused) {}

    private final MonotonicClock clock;
    private final Alerts alerts;
    private final QueueMonitors monitors;
    private final Map<Integer, Streak> streaks = new ConcurrentHashMap<>();
    private final Map<Integer, Long> lastSuccess = new ConcurrentHashMap<>();
    private final Map<Integer, Recovery> recoveries = new ConcurrentHashMap<>();

    private final PacedScan successScan = new PacedScan();
    private final PacedScan recoveryScan = new PacedScan();

    public OutageDetector(MonotonicClock clock, Alerts alerts, QueueMonitors monitors) {
        this.monitors = monitors;
        this.clock = clock;
        this.alerts = alerts;
    }

    /**
     * Records that an application message of the queue was received and committed. Returns the groups whose pauses end
     * now. After an outage each success ends a few pauses. So recovery speeds up, but one good message does not cause a
     * retry of many bad ones.
     *
     * @param pausing the queue's groups that are pausing now
     */
    List<UUID> succeeded(int queue, Supplier<List<UUID>> pausing) {
        long now = clock.millis();
        lastSuccess.put(queue, now);
        if (streaks.containsKey(queue) && end(queue)) {
            List<UUID> groups = pausing.get();
            recoveries.put(queue, new Recovery(now, Set.copyOf(groups), new ConcurrentLinkedDeque<>(groups)));
        }
        Recovery recovery = recoveries.get(queue);
        return recovery == null || recovery.paused().isEmpty()
                ? List.of()
                : Stream.generate(recovery.paused()::poll)
                        .limit(PAUSES_ENDED_PER_SUCCESS)
                        .filter(Objects::nonNull)
                        .toList();
    }

    boolean hasRecoveredWithin(int queue, long millis) {
        Recovery recovery = recoveries.get(queue);
        return recovery != null && clock.millis() - recovery.at() <= millis;
    }

    /** Whether a message of the queue has succeeded since this node started. */
    boolean hasSucceeded(int queue) {
        return lastSuccess.containsKey(queue);
    }

    /** Records a group that has failed, now or before this node started. */
    synchronized void recordFailing(Queue queue, UUID group) {
        Streak streak = streaks.computeIfAbsent(queue.id(), unused -> new Streak(queue));
        streak.failingUntil.remove(group);
        streak.failingUntil.put(group, clock.millis() + queue.poisonHandling().longestPause() + QUIET_MILLIS);
        if (streak.failingUntil.size() > REMEMBERED_GROUPS) {
            streak.failingUntil.remove(streak.failingUntil.keySet().iterator().next());
        }
    }

    /**
     * Records a failure, and returns whether the poison action is to be held back. {@code attempt} is the number of the
     * attempt that failed.
     */
    synchronized boolean failed(Queue queue, UUID group, int attempt) {
        recordFailing(queue, group);
        long now = clock.millis();
        Streak streak = requireNonNull(streaks.get(queue.id()));
        streak.failures++;
        long idleReads = monitors.idleReads(queue.id());
        streak.retriesSinceIdle = (idleReads == streak.idleReads ? streak.retriesSinceIdle : 0) + (attempt > 1 ? 1 : 0);
        streak.idleReads = idleReads;
        // Bad messages that were sent together also fail together. So a success during the last pause rules out an
        // outage.
        long pauseBefore = queue.poisonHandling().pauseAfter(attempt - 1, true);
        boolean othersSucceed = now - lastSuccess.getOrDefault(queue.id(), Long.MIN_VALUE / 2) < pauseBefore
                || hasOutlastedOutage(queue, group, attempt);
        boolean isRepeated = attempt > 1 || queue.poisonHandling().actsAfter(attempt);
        if (streak.failingUntil.size() < FEWEST_GROUPS || othersSucceed || !isRepeated) {
            return false;
        }
        return queue.poisonHandling().enabled() && holds(streak, now);
    }

    /**
     * The shortest pause on a queue where nothing succeeds. It grows with the failures: a retry goes before an
     * untried message, so many failing groups would keep the readers from ever reaching a good one.
     *
     * @param whileBusy counts only the retries since a reader last had nothing to do
     */
    synchronized long leastPause(int queue, boolean whileBusy) {
        Streak streak = streaks.get(queue);
        int further = streak == null
                ? 0
                : Math.max(0, (whileBusy ? streak.retriesSinceIdle : streak.failures) - FEW_FAILURES);
        return Math.min(QUIET_MILLIS, further * MILLIS_PER_FURTHER_FAILURE);
    }

    /**
     * Whether the outage has lasted so long that a message which has used up its attempts is poison at its next
     * failure.
     */
    synchronized boolean hasGivenUp(int queue) {
        Streak streak = streaks.get(queue);
        return streak != null && streak.givenUp;
    }

    /**
     * Forgets the groups that have stopped failing, as their messages may have been received on another node or by
     * hand. Called by the sweeper.
     */
    synchronized void forgetQuiet(Catalog catalog) {
        long now = clock.millis();
        Predicate<Integer> gone = id -> !catalog.queues().has(id) && !catalog.exists(id);
        successScan.removeIf(lastSuccess.keySet(), gone);
        recoveryScan.removeIf(recoveries.keySet(), gone);
        streaks.forEach((queue, streak) -> {
            streak.failingUntil.values().removeIf(until -> until <= now);
            if (streak.failingUntil.isEmpty()) {
                end(queue);
            }
        });
    }

    /** Whether a group's action was held back, and it still fails after another's success. Its last pause may be too short to show that. */
    private boolean hasOutlastedOutage(Queue queue, UUID group, int attempt) {
        Recovery recovery = recoveries.get(queue.id());
        return attempt > queue.poisonHandling().maxAttempts()
                && recovery != null
                && recovery.failing().contains(group)
                && hasRecoveredWithin(queue.id(), queue.poisonHandling().longestPause() + QUIET_MILLIS);
    }

    private boolean holds(Streak streak, long now) {
        if (streak.outageSince == NEVER) {
            streak.outageSince = now;
            Alert alert = new Alert(
                    Alert.Kind.QUEUE_FAILING,
                    streak.object,
                    "Several groups of %s are failing and none succeeds, which looks like an outage. Its messages are tried again, and its poison action is held back for up to 30 minutes."
                            .formatted(streak.object),
                    "Look at the failures in the log, and bring back what the listener depends on. The messages then go on by themselves.");
            alerts.raise(alert);
            LOG.warn("{} {}", alert.cause(), alert.remedy());
        } else if (now - streak.outageSince >= LONGEST_HOLD_MILLIS && !streak.givenUp) {
            streak.givenUp = true;
            alerts.clear(Alert.Kind.QUEUE_FAILING, streak.object);
            LOG.error(
                    "Nothing on {} has succeeded for 30 minutes, so its poison action is no longer held back.",
                    streak.object);
        }
        return !streak.givenUp;
    }

    /** Forgets the failures of a queue. Returns whether they counted as an outage. */
    synchronized boolean end(int queue) {
        Streak streak = streaks.remove(queue);
        if (streak != null && alerts.clear(Alert.Kind.QUEUE_FAILING, streak.object)) {
            LOG.info("The messages of {} are no longer all failing.", streak.object);
            return true;
        }
        return false;
    }
}
