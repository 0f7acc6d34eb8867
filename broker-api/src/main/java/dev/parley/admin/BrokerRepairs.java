package dev.parley.admin;

import dev.parley.DialogState;
import java.util.Set;
import java.util.UUID;

/** An operator's acts. Each commits on its own, whatever transaction the caller is in, and is logged. Thread-safe. */
public interface BrokerRepairs {

    /** The same repairs, logged under this name in {@link BrokerViews#repairLog()}. */
    BrokerRepairs by(String operator);

    /**
     * Chooses dead letters and skipped messages, to send them back to their services with a full set of attempts.
     *
     * @param queue {@code DLQ} for all, or the queue that they were meant for
     */
    BulkRepair replay(String queue);

    /** Chooses messages as {@link #replay} does, to destroy them. */
    BulkRepair discard(String queue);

    /** Chooses the messages that wait in a queue, to post them to a service. Those of open dialogs stay. */
    BulkRepair move(String queue, String service);

    /** Chooses the messages that wait in a queue, to destroy them. Those of open dialogs stay. */
    BulkRepair purge(String queue);

    /** Chooses the parked groups, by their poison messages, to {@linkplain #retry retry} them. */
    BulkRepair retryParked();

    /** As {@link #retryParked()}, for the groups of one queue. */
    BulkRepair retryParked(String queue);

    /**
     * Sends a corrected body in place of a failed message's, with the same type and headers. A message that is still in its
     * queue keeps its place there, and its group is retried. Any other is replayed.
     *
     * @param id a {@linkplain FailedMessage#id() failed message's id}, or a one-way message's handle
     * @param file the body as {@link BrokerViews#bodyFile} gives it. Text may also have a byte order mark
     * @param oneWay as {@link BulkRepair#oneWay()}
     * @return the id under which {@link BrokerViews#skippedMessages()} keeps the original
     * @throws dev.parley.BrokerException if there is no such message, or the new one is refused. Nothing is changed then
     */
    UUID resend(UUID id, byte[] file, boolean oneWay);

    /** As {@link #resend(UUID, byte[], boolean)}, for a message that has failed and still waits on a dialog. */
    UUID resend(UUID dialog, long sequenceNumber, byte[] file);

    /**
     * Gives a parked group back to its readers, with a full set of attempts.
     *
     * @throws dev.parley.BrokerException if the group is not parked
     */
    void retry(UUID group);

    /**
     * Takes a parked group's poison message out of its dialog, and gives the rest back to the readers.
     *
     * @param message as in {@link ParkedGroup#messageId()}
     * @return the id under which {@link BrokerViews#skippedMessages()} keeps the message
     * @throws dev.parley.BrokerException if the group is not parked, or is by now for another message
     */
    UUID skip(UUID group, UUID message);

    /**
     * Ends the dialog of a parked group's poison message with an error, and gives the group's other dialogs back to
     * the readers. The dialog's later messages are set aside too.
     *
     * @param message as for {@link #skip}
     * @param code above zero
     * @return the id under which {@link BrokerViews#skippedMessages()} keeps the poison message
     */
    UUID endDialog(UUID group, UUID message, int code, String description);

    /** Deletes a skipped message for good. Returns false if there is none with this id. */
    boolean discardSkipped(UUID id);

    /**
     * Switches a queue on. A poison message that had disabled it gets a full set of attempts.
     *
     * @throws dev.parley.BrokerException if there is no such queue
     */
    void enableQueue(String name);

    /** Chooses the dialogs whose side on this broker is in one of these states. Nothing happens until it is run. */
    BulkEnd endDialogs(Set<DialogState> states);

    /**
     * Rolls back the transaction on this node that holds a group, and interrupts its listener if it has one.
     *
     * @throws dev.parley.BrokerException if there is none, or it is prepared
     */
    void rollBackHolder(UUID group);

    /**
     * Commits or rolls back a prepared XA branch without its transaction manager, and so frees its groups. If the
     * transaction's other resources end the other way, they and the broker disagree. The outcome is stored, and the
     * manager is told of it as a heuristic one.
     *
     * @param branch as in {@link BranchInfo#id()}
     * @throws dev.parley.BrokerException if no such branch is prepared
     */
    void forceBranch(String branch, boolean commit);

    /** Deletes the record of a forced branch whose transaction manager will never ask. Returns false if there is none. */
    boolean forgetBranch(String branch);
}
