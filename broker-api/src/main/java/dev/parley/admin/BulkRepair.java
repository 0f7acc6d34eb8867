package dev.parley.admin;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Replays, moves or destroys many messages, or retries many parked groups. Immutable.
 *
 * <p>It commits a few at a time, in their order, and takes and sends each message in one transaction. So it can be stopped
 * and run again, also beside another operator's, and no message is lost or repeated. It leaves what arrives after it began.
 */
public interface BulkRepair {

    /** Why a chosen message was left where it is. Later versions may add more. */
    enum Obstacle {
        /** Its dialog has ended or failed, or leads to another broker. {@link #oneWay} sends it all the same. */
        DIALOG_OVER,
        /** Its dialog is in use, or is chosen only in part, and would have a hole without it. */
        DIALOG_OPEN,
        /** Another transaction kept its group locked. */
        LOCKED,
        /** The queue that it would go to has reached its quota. */
        QUEUE_FULL,
        /** It cannot go there, or an earlier message of its group cannot: see {@link Progress#refusal()}. */
        REFUSED
    }

    /** How far a run has come. */
    interface Progress {

        /** How many were chosen when the run began. A dry run counts this up as it goes. */
        long chosen();

        /** How many have been replayed, moved, destroyed or retried, or would be by the end of a dry run. */
        long done();

        /** How many were left, for each obstacle that has left any. */
        Map<Obstacle, Long> left();

        /** Why the first message was {@linkplain Obstacle#REFUSED refused}. It can quote a part of the body. */
        Optional<String> refusal();

        /** Stands for what a dry run has counted: see {@link #asCounted}. */
        String confirmation();
    }

    /**
     * Only the messages that a JMS selector selects. A failed message also has a dead letter's {@code JMS_SSB_Dead} headers.
     *
     * @throws dev.parley.BrokerException if the text is no selector
     */
    BulkRepair where(String selector);

    /** Only the failed messages with this {@linkplain FailureGroup#causeId() cause}. */
    BulkRepair ofCause(String causeId);

    /** Only those that failed at least this long ago. For a move or a purge, the time of arrival counts. */
    BulkRepair olderThan(Duration age);

    /** Only those that failed less than this long ago. For a move or a purge, the time of arrival counts. */
    BulkRepair newerThan(Duration age);

    /** Lets a replay post a message to its service with no dialog, if it cannot go back on its own. */
    BulkRepair oneWay();

    /**
     * No more than an earlier dry run has counted, and nothing that has been sent since. The run is refused if more are
     * there now, as when a transaction that was prepared before the count has committed.
     */
    BulkRepair asCounted(String confirmation);

    /** Counts what {@link #run} would do, and changes nothing. It cannot foresee a lock or a quota. */
    Progress dryRun(Consumer<Progress> progress);

    /**
     * Makes the repair.
     *
     * @param progress called after each commit, and while it counts; an exception from it stops the run
     * @throws dev.parley.BrokerException if there is no such queue or service
     */
    Progress run(Consumer<Progress> progress);
}
