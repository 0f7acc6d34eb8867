package dev.parley.admin;

import java.time.Instant;
import java.util.Optional;

/** The failed messages of one queue that have the same root cause, apart from the ids and numbers in it. */
public interface FailureGroup {

    /** The queue that the messages were meant for, with its schema. Empty if their service is not on this broker. */
    Optional<String> queue();

    /** Eight hexadecimal digits, which are the same for this cause on every queue and broker. */
    String causeId();

    /** The first line of the root cause. A part in which the messages differ is shown as {@code #}. */
    String cause();

    /** How many of the messages are in this place. */
    long count(FailedMessage.Place place);

    /** When the first of them was set aside or parked. */
    Instant firstAt();

    /** When the last of them was set aside or parked. */
    Instant lastAt();
}
