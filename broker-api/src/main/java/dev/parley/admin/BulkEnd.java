package dev.parley.admin;

import java.time.Duration;
import java.util.function.Consumer;

/**
 * Ends many dialogs, as END CONVERSATION would. Immutable.
 *
 * <p>It commits a few at a time and passes over those of which a side is locked, so readers carry on meanwhile, and it can
 * be stopped and run again. A dialog is spared if ending it would destroy a message: one that is left to
 * receive, or one that it has sent and that would then never be delivered. An Error, an EndDialog or a timer
 * counts as one only if its queue has had a reader in the last 30 seconds.
 */
public interface BulkEnd {

    /** How far a run has come. */
    interface Progress {

        /** The dialogs looked at. */
        long examined();

        /** The dialogs ended, or that a dry run would end. */
        long ended();

        /** The application messages that were destroyed with them, or would be. Another broker may yet turn out to have some. */
        long discarded();

        /** Those that match, and were spared because of their messages. */
        long spared();

        /** Those that match, and were passed over because their group was locked. */
        long locked();
    }

    /** Only this service's side of its dialogs. */
    BulkEnd ofService(String name);

    /** Only dialogs that were begun at least this long ago. */
    BulkEnd olderThan(Duration age);

    /** Ends them WITH ERROR. The code is above zero. */
    BulkEnd withError(int code, String description);

    /** Ends them WITH CLEANUP: the far side is told nothing. */
    BulkEnd withCleanup();

    /** Spares no dialog, and so discards messages that were never received. One that arrives later is set aside. */
    BulkEnd discardingMessages();

    /** Counts what {@link #run} would end, and changes nothing. */
    Progress dryRun(Consumer<Progress> progress);

    /**
     * Ends the dialogs.
     *
     * @param progress called after each page of dialogs; an exception from it stops the run
     * @throws dev.parley.BrokerException if there is no such service
     */
    Progress run(Consumer<Progress> progress);
}
