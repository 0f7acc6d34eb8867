package dev.parley;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * The clauses of RECEIVE. Immutable: each method returns a new value.
 *
 * <p>One RECEIVE takes messages of one conversation group and locks it. Groups that other transactions hold are passed
 * over, unless one is asked for by name.
 */
public interface Receive {

    /** At most this many messages. With or without it, one RECEIVE stops at 16 MiB of bodies, or one larger message. */
    Receive top(int count);

    /** Only this dialog's messages; its whole group is locked all the same. Excludes {@link #inGroup}. */
    Receive onDialog(UUID handle);

    /** Only this group's messages. Excludes {@link #onDialog}. */
    Receive inGroup(UUID group);

    /** Waits up to this long for a message. Without it, a RECEIVE that finds nothing returns at once. */
    Receive waitUpTo(Duration wait);

    /**
     * Runs the RECEIVE.
     *
     * @return the messages, dialog by dialog; within a dialog Timer, then Error, then the rest in the order sent
     * @throws BrokerException 9617 if the queue is disabled, 8426 or 8436 if the dialog or group is not on this queue
     */
    List<ReceivedMessage> messages();

    /** Runs the RECEIVE for one message. */
    default Optional<ReceivedMessage> first() {
        return top(1).messages().stream().findFirst();
    }
}
