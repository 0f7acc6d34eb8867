package dev.parley.it.crash.app;

/** How a stream's messages travel: on one dialog through Parley's own API, or in one group through JMS. */
public enum Api {
    DIALOG,
    JMS
}
