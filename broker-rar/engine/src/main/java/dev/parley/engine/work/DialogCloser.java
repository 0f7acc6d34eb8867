package dev.parley.engine.work;

import dev.parley.DialogError;
import dev.parley.DialogState;
import dev.parley.admin.SetAsideReason;
import dev.parley.engine.dialog.Closing;
import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.message.SystemMessages;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Removal;
import dev.parley.engine.model.Span;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.remote.endpoint.RemoteDialog;
import dev.parley.engine.removal.Addressee;
import dev.parley.engine.removal.Removals;
import dev.parley.engine.removal.SetAsideCause;
import dev.parley.engine.request.Ending;
import dev.parley.engine.store.Budget;
import dev.parley.engine.table.ClosingEndpointRow;
import dev.parley.engine.table.Tables;
import dev.parley.engine.xml.ErrorBody;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides, as a transaction commits, what becomes of the unread and unsent messages of the sides that are ended.
 *
 * <p>An application's END destroys them. They are set aside instead if the broker had failed the dialog, or if the
 * broker or the JMS layer ends the side. The side then stays in the store as CLOSED until the last batch is set aside
 * and the far side can send no more, so that a send which overlaps the end is kept too. Messages that are in the
 * transmission queue when the far side ends are also set aside, unless their own side cancels them.
 *
 * <p>A DROP or an operator destroys the waiting messages, and the side stays CLOSED if more can reach it. Later
 * arrivals are destroyed after a DROP. After an operator's end they are set aside, as the operator was not told of
 * them.
 */
public final class DialogCloser {

    public static final String BY_OPERATOR = "An operator has ended the dialog.";

    private final UnitOfWork unit;
    private final Removals removals;

    DialogCloser(UnitOfWork unit, Removals removals) {

        this.unit = unit;
        this.removals = removals;
    }

    /** {@code reached} says whether this same commit gives the side an application message or a far side. */
    void settle(HeldDialog dialog, boolean reached) {
        if (!dialog.isEnded()) {
            // This commit removes the received Error, so its cause is stored for a later END.
            notByApplication(Stream.ofNullable(dialog.receivedError()), dialog)
                    .ifPresent(cause -> store(dialog, new Closing(cause, true)));
            return;
        }
        Closing unfinished = dispose(dialog, reached);
        if (unfinished != null) {
            dialog.stayClosed();
            store(dialog, unfinished);
            return;
        }
        if (dialog.mayHaveClosingRow()) {
            unit.rows().delete(Tables.CLOSING_ENDPOINT, dialog.terms().handle());
        }
    }

    /** Destroys or sets aside the side's messages. Returns what later commits must still do, or null if nothing. */
    private @Nullable Closing dispose(HeldDialog dialog, boolean reached) {
        SetAsideCause cause = dialog.setAsideCause() != null
                ? dialog.setAsideCause()
                : failureOf(dialog).orElse(null);
        if (cause != null) {
            if (!setAside(dialog, cause, reached)) {
                return new Closing(cause, dialog.hasFailed());
            }
            if (wasEndedBefore(dialog)) {
                destroyUnread(dialog);
            }
            return null;
        }
        if (hasUndeliverableBacklog(dialog)) {
            destroyUnread(dialog);
            SetAsideCause closed = causeOf(SetAsideReason.UNDELIVERED, "The far side has ended the dialog.", dialog);
            setAsideUnsent(dialog, closed);
            return dialog.outbox().isEmpty() ? null : new Closing(closed, true);
        }
        destroy(dialog);
        if (dialog.removal() == Removal.DROPPED && mayGetMore(dialog, reached)) {
            return Closing.DROPPED;
        }
        if (dialog.removal() == Removal.OPERATOR && (mayGetMore(dialog, reached) || endsInOrderRemotely(dialog))) {
            return new Closing(causeOf(SetAsideReason.UNREAD, BY_OPERATOR, dialog), dialog.hasFailed());
        }
        return null;
    }

    /**
     * Whether a message can still be sent to the side. If the side were deleted, the store would count that message as
     * ended by an application.
     */
    private boolean mayGetMore(HeldDialog dialog, boolean reached) {
        StoredDialog stored = dialog.stored();
        return stored != null
                && !wasEndedBefore(dialog)
                && (reached || !dialog.isFinished() || (stored.peer() != null && !unit.holdsFarSideOf(dialog)));
    }

    /**
     * Whether a remote dialog gets a plain END. If the side were deleted, the transport would discard arrivals while
     * the EndDialog waits.
     */
    private static boolean endsInOrderRemotely(HeldDialog dialog) {
        return dialog.isRemote() && dialog.isFlowing() && dialog.ending() instanceof Ending.Plain;
    }

    /** Whether an application's END was committed earlier. A send that overlapped it may have left a message. */
    private static boolean wasEndedBefore(HeldDialog dialog) {
        StoredDialog stored = dialog.stored();
        return stored != null && stored.endpoint().state() == DialogState.DISCONNECTED_OUTBOUND;
    }

    /**
     * Whether committed messages can no longer be delivered, and must be set aside. A plain END does not cancel them,
     * and the far side may have been ended by the broker.
     */
    private static boolean hasUndeliverableBacklog(HeldDialog dialog) {
        boolean plain = dialog.ending() == null || dialog.ending() instanceof Ending.Plain;
        return plain
                && dialog.removal() == Removal.ENDED
                && !dialog.isFlowing()
                && dialog.outbox().hasStoredBacklog();
    }

    private void destroy(HeldDialog dialog) {
        if (!dialog.isFlowing() || dialog.ending() instanceof Ending.WithCleanup) {
            dialog.outbox().discard(dialog.removal());
        }
        destroyUnread(dialog);
    }

    private void destroyUnread(HeldDialog dialog) {
        if ((!wasEndedBefore(dialog) || dialog.isFinished()) && dialog.mayHaveUnread()) {
            removals.destroy(dialog.inbox().unread(), dialog.removal());
        }
    }

    /** Sets aside a batch of the side's messages. Returns whether none is left, and no more can come. */
    private boolean setAside(HeldDialog dialog, SetAsideCause cause, boolean reached) {
        // This is checked before the queue is read, so that the read sees all that the far side has sent.
        boolean done = !reached && !farSideCanSend(dialog);
        if (dialog.mayHaveUnread()) {
            Removals.Batch batch = removals.setAside(
                    dialog.inbox().unread(), Addressee.of(dialog.terms(), dialog.group(), unit.catalog()), cause);
            dialog.inbox().skipTo(batch.next());
            done &= batch.done();
        }
        if (!dialog.isFlowing()) {
            setAsideUnsent(dialog, cause);
        }
        return done && dialog.outbox().isEmpty();
    }

    private void setAsideUnsent(HeldDialog dialog, SetAsideCause cause) {
        ConversationEndpoint.Terms terms = dialog.terms();
        if (dialog.isRemote()) {
            // Earlier messages may be unacknowledged in the remote endpoint's queue, so the transport sets all aside,
            // in order.
            dialog.outbox().passTo(terms.farHandle(), unit.store(), removals);
        } else {
            dialog.outbox()
                    .setAside(
                            removals, Addressee.farSideOf(terms, unit.catalog()), cause.as(SetAsideReason.UNDELIVERED));
        }
    }

    private boolean farSideCanSend(HeldDialog dialog) {
        StoredDialog stored = dialog.stored();
        if (stored == null || stored.peer() == null || wasEndedBefore(dialog)) {
            return false;
        }
        if (dialog.isRemote()) {
            return RemoteDialog.of(unit.store(), dialog.terms().handle())
                    .filter(far -> far.ownSide().state() != DialogState.CLOSED)
                    .isPresent();
        }
        UUID far = dialog.terms().farHandle();
        // Unless the far side is locked here, a transaction that has not seen this side's end may be about to commit a
        // send.
        return unit.held(far)
                .map(held ->
                        held.isFlowing() && !(held.isEnded() && held.outbox().isEmpty()))
                .orElseGet(() -> unit.store()
                        .peek(far)
                        .filter(peer -> peer.endpoint().state() != DialogState.ERROR)
                        .isPresent());
    }

    /**
     * Why the side's messages must be set aside. Empty unless the broker or an operator has failed the dialog, and
     * nobody has asked to destroy them.
     */
    private Optional<SetAsideCause> failureOf(HeldDialog dialog) {
        if (!dialog.hasFailed() || dialog.removal() != Removal.ENDED || dialog.ending() instanceof Ending.WithCleanup) {
            return Optional.empty();
        }
        UUID handle = dialog.terms().handle();
        Span errors = new Span(MessageBox.QUEUE, handle, Message.OWN_ERROR, Message.FAR_ERROR);
        return Optional.ofNullable(dialog.failure())
                .map(error -> causeOf(error, dialog))
                .or(() -> notByApplication(Stream.ofNullable(dialog.receivedError()), dialog))
                .or(() -> unit.rows()
                        .get(Tables.CLOSING_ENDPOINT, handle)
                        .map(row -> Closing.of(row).cause()))
                .or(() -> notByApplication(unit.store().messages(errors, Budget.of(2)).stream(), dialog));
    }

    private Optional<SetAsideCause> notByApplication(Stream<Message> errors, HeldDialog dialog) {
        return errors.filter(message -> Ending.isBrokersOwn(errorIn(message)) || SystemMessages.isByOperator(message))
                .findFirst()
                .map(message -> causeOf(errorIn(message), dialog));
    }

    private static DialogError errorIn(Message message) {
        return ErrorBody.read(message.content().body());
    }

    private SetAsideCause causeOf(DialogError error, HeldDialog dialog) {
        return causeOf(SetAsideReason.UNREAD, SetAsideCause.describe(error), dialog);
    }

    private SetAsideCause causeOf(SetAsideReason reason, String text, HeldDialog dialog) {
        return SetAsideCause.of(reason, text, unit.catalog(), dialog.terms().service());
    }

    private void store(HeldDialog dialog, Closing closing) {
        ClosingEndpointRow row = closing.toRow(dialog.terms().handle());
        if (!unit.rows().get(Tables.CLOSING_ENDPOINT, row.id()).equals(Optional.of(row))) {
            unit.rows().put(row);
        }
    }
}
