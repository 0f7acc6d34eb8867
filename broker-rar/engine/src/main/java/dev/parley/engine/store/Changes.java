package dev.parley.engine.store;

import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.PlainMessage;
import dev.parley.engine.model.Removal;
import dev.parley.engine.model.Span;
import dev.parley.engine.sql.DialogRequest;
import dev.parley.engine.sql.PostRequest;
import dev.parley.engine.table.RowChange;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that one transaction changes. A store applies the lists atomically, in the order declared.
 *
 * @param added new endpoints; a target's group is new, and not locked
 * @param updated endpoints with a new state, counters or schedule
 * @param moved endpoints that change to their new group, with their messages, which claims can then find
 * @param destroyed messages that go, of which the store counts the application messages
 * @param counted one entry for each message that is set aside or destroyed, beyond those that the store counts itself
 * @param removed endpoints that go, with the messages of all their boxes
 * @param retained messages that go from the queue to {@link MessageBox#RECEIVED}
 * @param taken messages that go; those that are not there are ignored
 * @param put new messages
 * @param corrected queued messages of held groups that get a new body, and keep their places
 * @param plainUpdated plain messages with a new group, in which claims can find them
 * @param plainRemoved plain messages that go, each of which must be there
 * @param posted new plain messages, whose groups are not locked
 * @param dialogsLeft groups in which a dialog has been ended, or from which one has moved. If no dialog of such a group is open, its
 *     reminders go, counted as {@link Removal#CANCELLED}
 * @param vacated groups that a dialog or a plain message has left; one that is now empty goes, with its rows
 * @param rows rows to write or delete; one for a group that does not exist is not written
 * @param hidden groups whose present messages no claim is to find, though a later arrival may show them again
 * @param shown groups whose messages claims are to find again, each with its count of failures at zero
 * @param postsApplied requests from SQL that go, each of which must be there
 * @param requestsApplied likewise
 */
public record Changes(
        List<ConversationEndpoint> added,
        List<ConversationEndpoint> updated,
        List<ConversationEndpoint> moved,
        List<Destroy> destroyed,
        List<Removal> counted,
        List<UUID> removed,
        List<Span> retained,
        List<Span> taken,
        List<Put> put,
        List<Put> corrected,
        List<PlainMessage> plainUpdated,
        List<RemovePlain> plainRemoved,
        List<Post> posted,
        List<UUID> dialogsLeft,
        List<UUID> vacated,
        List<RowChange> rows,
        List<UUID> hidden,
        List<UUID> shown,
        List<PostRequest> postsApplied,
        List<DialogRequest> requestsApplied) {

    /**
     * A new message for an endpoint, whose group the transaction need not hold. It must never become visible for an
     * endpoint that is deleted. It may for one that has ended, but only if the two transactions overlap. The store
     * counts an application message that it drops for these reasons as {@link Removal#ENDED}.
     */
    public record Put(MessageBox box, UUID handle, Message message) {}

    /** Messages to destroy, and the reason under which they are counted. */
    public record Destroy(Span span, Removal reason) {}

    /** A new plain message, with its content. */
    public record Post(PlainMessage plain, Message message) {}

    /**
     * A plain message to delete. It is counted as destroyed if there is a reason. Otherwise it was received or moved.
     */
    public record RemovePlain(UUID handle, @Nullable Removal reason) {}

    /** No changes yet, with lists to add them to. */
    public Changes() {
        this(
                list(), list(), list(), list(), list(), list(), list(), list(), list(), list(), list(), list(), list(),
                list(), list(), list(), list(), list(), list(), list());
    }

    public boolean isEmpty() {
        return size() == 0;
    }

    /** The entries of all lists. */
    public int size() {
        return Stream.of(
                        added,
                        updated,
                        moved,
                        destroyed,
                        counted,
                        removed,
                        retained,
                        taken,
                        put,
                        corrected,
                        plainUpdated,
                        plainRemoved,
                        posted,
                        dialogsLeft,
                        vacated,
                        rows,
                        hidden,
                        shown,
                        postsApplied,
                        requestsApplied)
                .mapToInt(List::size)
                .sum();
    }

    private static <T> List<T> list() {
        return new ArrayList<>();
    }
}
