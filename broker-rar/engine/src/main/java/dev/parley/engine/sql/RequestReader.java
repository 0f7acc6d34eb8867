package dev.parley.engine.sql;

import java.util.List;
import java.util.UUID;

/**
 * One transaction's reads of the requests. A read returns them in order of id, and always the first one, whatever its
 * size. The commit deletes those that the transaction has applied.
 */
public interface RequestReader {

    /** How much one read may return. The bytes are those of bodies and headers. */
    record Limit(int count, long bytes) {

        public static final Limit NONE = new Limit(Integer.MAX_VALUE, Long.MAX_VALUE);
    }

    /** What waited for a dialog when this transaction locked it. */
    enum Waiting {
        NOTHING,
        MESSAGES,
        END
    }

    /** Locks a service's posts and reads the first. Returns none if another transaction has them. Never waits. */
    List<PostRequest> posts(String service, Limit limit);

    /** The first requests of a dialog whose group is locked. */
    List<DialogRequest> ofDialog(UUID handle, Limit limit);

    /** Whether {@link #ofDialog} would return all of them. */
    boolean allFit(UUID handle, Limit limit);

    /** The requests behind this id that the application has made with its own SQL, in this same transaction. */
    List<DialogRequest> ownAfter(UUID handle, long id);

    /** Some of the dialogs that are to begin in a group. Takes no lock. */
    List<RequestedDialog> beginningIn(UUID group);

    /** Costs no I/O. */
    Waiting waitingAtLock(UUID handle);

    /**
     * Waits until others have applied the committed requests of a dialog, but only for as long as they make progress.
     *
     * @param ask asks for that, and is called again now and then
     */
    void awaitApplied(UUID handle, Runnable ask);
}
