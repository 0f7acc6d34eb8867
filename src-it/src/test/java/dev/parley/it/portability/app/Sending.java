package dev.parley.it.portability.app;

/** How a sender's transaction goes. It writes an entry and sends a request. */
public enum Sending {
    DATABASE_FIRST,
    BROKER_FIRST,
    ROLLED_BACK
}
