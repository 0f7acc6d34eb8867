package dev.parley.admin;

import java.time.Instant;
import java.util.Optional;

/** What one node knows of the work on a queue. */
public interface QueueMonitor {

    /** Whether the queue is being served. */
    enum State {
        /** It has nothing to receive. */
        INACTIVE,
        /** It has messages, and nothing has been received since they came or since an event was sent. */
        NOTIFIED,
        /** It has messages, and they are being received. */
        RECEIVES_OCCURRING
    }

    /** The queue's name, as a statement takes it. */
    String queue();

    /** Whether it is being served. */
    State state();

    /** When a RECEIVE with no filter last found nothing. */
    Optional<Instant> lastEmptyAt();

    /** When a reader was last started, or QUEUE_ACTIVATION sent. */
    Optional<Instant> lastActivatedAt();

    /** How many statements are waiting for its messages. */
    int tasksWaiting();
}
