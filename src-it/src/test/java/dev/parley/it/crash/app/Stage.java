package dev.parley.it.crash.app;

/** The three transactions in an order's life. Each writes a row in the ledger. */
public enum Stage {
    /** A session sends the order. */
    SENT,
    /** A listener receives it and replies. */
    HANDLED,
    /** A listener receives the reply. */
    ANSWERED
}
