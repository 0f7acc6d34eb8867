package dev.parley.it.portability.app;

/** The application's listeners, each with the service that it serves. */
public enum Listener {
    DIALOG("DialogRequests"),
    TYPED("TypedRequests"),
    JMS("JmsRequests"),
    TIMED("TimedRequests");

    public final String service;

    Listener(String service) {
        this.service = service;
    }
}
