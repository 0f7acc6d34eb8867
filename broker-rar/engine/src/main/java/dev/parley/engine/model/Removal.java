package dev.parley.engine.model;

/** Why a committed message has left its dialog or queue without being received. The names are a stored format. */
public enum Removal {
    /** The message is kept, as a skipped message or a dead letter. */
    SET_ASIDE,
    /** An application ended one side of its dialog. */
    ENDED,
    /** Its subscription or temporary destination was removed or closed. */
    UNSUBSCRIBED,
    /** A DROP, or NEW_BROKER. */
    DROPPED,
    /** Its own time to live ran out. */
    EXPIRED,
    /** An operator discarded it. */
    OPERATOR,
    /** An earlier message to its service had the same deduplication key. */
    DUPLICATE,
    /** It was a reminder that was cancelled or replaced, or whose group's last dialog was ended. */
    CANCELLED,
    /** It had been set aside, and an operator has sent it again. */
    REPLAYED,
    /** An operator has moved it to another service. */
    MOVED;

    public boolean destroys() {
        return this != SET_ASIDE && this != REPLAYED && this != MOVED;
    }
}
