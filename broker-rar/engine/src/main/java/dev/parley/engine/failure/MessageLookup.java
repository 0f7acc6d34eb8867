package dev.parley.engine.failure;

import static java.util.Objects.requireNonNull;

import dev.parley.admin.FailedMessage;
import dev.parley.admin.SetAsideReason;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.PlainMessage;
import dev.parley.engine.model.Span;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.poison.Parking;
import dev.parley.engine.remote.endpoint.RemoteEndpoint;
import dev.parley.engine.removal.Addressee;
import dev.parley.engine.removal.DeadLetter;
import dev.parley.engine.removal.SetAsideMessage;
import dev.parley.engine.store.Budget;
import dev.parley.engine.table.Tables;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Finds one message by an id that an operator has. Takes no lock. */
public record MessageLookup(StoreReads reads, Catalog catalog) {

    /**
     * A message, and where it was found.
     *
     * @param place null for a message that waits in a queue of its own service, parked or not
     */
    public record Found(FailedMessage.@Nullable Place place, SetAsideMessage message) {}

    /** The id is a skipped message's, a plain message's or a dialog's handle, or that of a parked group's poison message. */
    public Optional<Found> find(UUID id) {
        return reads.read(store -> store.row(Tables.SET_ASIDE, id))
                .map(row -> new Found(FailedMessage.Place.SKIPPED, SetAsideMessage.of(row)))
                .or(() -> reads.read(store -> store.peek(id)).flatMap(this::nextOf))
                .or(() -> QueueMessages.parkedGroups(reads)
                        .filter(row -> new Parking(row).messageId().equals(id))
                        .findFirst()
                        .flatMap(row -> waiting(row.dialog(), row.sequenceNumber(), true))
                        .map(poison -> new Found(null, poison)));
    }

    /** A message in its queue, described as if it had been set aside for its last failure. Its id is its handle. */
    public Optional<SetAsideMessage> waiting(UUID handle, long sequence, boolean withBody) {
        Span span = new Span(MessageBox.QUEUE, handle, sequence, sequence);
        Budget budget = withBody ? Budget.of(1) : Budget.ofSmallBodies(1);
        return reads.read(store -> store.peek(handle)
                .flatMap(dialog ->
                        store.messages(span, budget).stream().findFirst().map(message -> described(dialog, message))));
    }

    private Optional<Found> nextOf(StoredDialog dialog) {
        PlainMessage plain = dialog.plain();
        Span unread = new Span(
                plain == null ? MessageBox.QUEUE : plain.box(),
                dialog.endpoint().handle(),
                0,
                Long.MAX_VALUE);
        boolean deadLetter = plain != null && catalog.nameOf(plain.service()).equals(PoisonHandling.DEAD_LETTERS);
        return reads.read(store -> store.messages(unread, Budget.of(1))).stream()
                .filter(message -> !RemoteEndpoint.is(dialog))
                .findFirst()
                .map(message -> deadLetter
                        ? new Found(FailedMessage.Place.DEAD_LETTER, DeadLetter.read(requireNonNull(plain), message))
                        : new Found(null, described(dialog, message)));
    }

    private SetAsideMessage described(StoredDialog dialog, Message message) {
        ConversationEndpoint endpoint = dialog.endpoint();
        return new SetAsideMessage(
                endpoint.handle(),
                Addressee.of(endpoint.terms(), endpoint.group(), catalog),
                message,
                message.failures().lastAt(),
                SetAsideReason.POISON,
                message.failures().rootCause());
    }
}
