package dev.parley.admin;

/** Why a message was set aside, as a skipped message or a dead letter. Later versions may add more. */
public enum SetAsideReason {
    /** It failed too often. */
    POISON,
    /** It had not been received when its dialog failed, or was ended by the broker, the JMS layer or a repair. */
    UNREAD,
    /** It was refused, or its dialog failed before it was known to have reached the far side. */
    UNDELIVERED,
    /** It waited for a subscription or a temporary destination whose node stopped renewing its lease. */
    LEASE_LAPSED,
    /** It is an Error that came to a typed listener which has no method for errors. */
    UNHANDLED,
    /** It is the original of a message that an operator has corrected and sent again. It is never replayed. */
    CORRECTED
}
