package dev.parley.it.adapter.work;

/** Where in a two-phase commit of broker and database the server dies. */
public enum CrashPoint {
    BOTH_PREPARED,
    BROKER_COMMITTED,
    DATABASE_COMMITTED
}
