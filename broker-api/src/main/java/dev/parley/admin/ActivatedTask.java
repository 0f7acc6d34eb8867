package dev.parley.admin;

import java.time.Instant;

/** A reader that is serving a listener. */
public interface ActivatedTask {

    /** Identifies the reader on its node. */
    long id();

    /** The queue's name, as a statement takes it. */
    String queue();

    /** The listener's class. */
    String listener();

    /** The user that it runs as. */
    String user();

    /** When the reader started. */
    Instant startedAt();
}
