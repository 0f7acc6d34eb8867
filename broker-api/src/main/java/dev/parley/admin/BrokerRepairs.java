package dev.parley.admin;

import java.util.UUID;

/** An operator's acts. Each commits on its own, whatever transaction the caller is in, and is logged. Thread-safe. */
public interface BrokerRepairs {

    /**
     * Gives a parked group back to its readers, with a full set of attempts.
     *
     * @throws dev.parley.BrokerException if the group is not parked
     */
    void retry(UUID group);

    /**
     * Takes a parked group's poison message out of its dialog, and gives the rest back to the readers.
     *
     * @return the id under which {@link BrokerViews#skippedMessages()} keeps the message
     */
    UUID skip(UUID group);

    /**
     * Ends the dialog of a parked group's poison message with an error, and gives the group's other dialogs back to
     * the readers. The dialog's later messages are discarded.
     *
     * @param code above zero
     * @return the id under which {@link BrokerViews#skippedMessages()} keeps the poison message
     */
    UUID endDialog(UUID group, int code, String description);

    /** Deletes a skipped message for good. Returns false if there is none with this id. */
    boolean discardSkipped(UUID id);
}
