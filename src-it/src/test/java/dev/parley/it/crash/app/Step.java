package dev.parley.it.crash.app;

/** A moment in the completion of a transaction, as a resource or a synchronization sees it. */
public enum Step {
    /** The work is done, and the transaction is about to be completed. */
    WORK_DONE,
    BEFORE_COMPLETION,
    /** Parley's own {@code beforeCompletion} has returned. */
    FLUSHED,
    BEFORE_END,
    AFTER_END,
    BEFORE_PREPARE,
    AFTER_PREPARE,
    BEFORE_COMMIT,
    AFTER_COMMIT,
    BEFORE_ROLLBACK,
    AFTER_ROLLBACK,
    /** Ahead of Parley's own {@code afterCompletion}. */
    AFTER_COMPLETION
}
