package dev.parley.engine.poison;

/** What a rollback means for the messages that its transaction had received. */
enum RollbackVerdict {
    /** The messages are not at fault, as after a shutdown, a deadlock or an outage of the store. */
    NOT_COUNTED,
    /** The heap was full. The groups pause for longer each time, and no attempt is counted. */
    NO_MEMORY,

    /** A queue or the connection pool was full. The groups pause, and no attempt is counted. */
    NO_ROOM,
    /** A listener's batch failed, and it is not known for which message. The messages are now delivered singly. */
    SPLIT_BATCH,
    /** The messages were tried before their pause was over. Their groups wait for the rest of it. */
    TOO_EARLY,
    /** Each message has failed one attempt. */
    FAILURE;

    /**
     * Judges a rollback.
     *
     * @param listener whether a listener had the messages
     */
    static RollbackVerdict of(RollbackCause cause, ConsumedMessages consumed, boolean listener, Shortage shortage) {
        if (shortage == Shortage.HEAP) {
            return NO_MEMORY;
        }
        if (!cause.counts() || consumed.count() == 0) {
            return NOT_COUNTED;
        }
        if (shortage == Shortage.CONNECTIONS || cause.metFullPool()) {
            return NO_ROOM;
        }
        if (listener && consumed.isBatch()) {
            return SPLIT_BATCH;
        }
        if (consumed.wereEarly()) {
            return TOO_EARLY;
        }
        return cause.metFullQueue() ? NO_ROOM : FAILURE;
    }
}
