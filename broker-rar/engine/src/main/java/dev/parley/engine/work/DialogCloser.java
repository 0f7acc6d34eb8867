package dev.parley.engine.work;

import dev.parley.DialogError;
import dev.parley.DialogState;
import dev.parley.admin.SetAsideReason;
import dev.parley.engine.dialog.Closing;
import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.message.SystemMessages;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Removal;
import dev.parley.engine.model.Span;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.remote.endpoint.RemoteDialog;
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
 * <p>An application's END destroys them, unless the broker had failed the dialog. Then, and when the broker or the JMS
 * layer ends a side, they are set aside. That side stays in the store as CLOSED until the last batch has gone and the
 * far side can send no more, so that a send which overlaps the ending is kept too. What waits in the transmission
 * queue when the far side ends is set aside as well, unless its own side cancels it.
 *
 * <p>A DROP or an operator destroys what waits, and the side stays CLOSED too if more can reach it. What comes then is
 * destroyed after a DROP, and set aside after an operator, who was not told of it.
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
            // The Error leaves the store now, and a later END must still know of it.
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

    /** Returns how a later commit is to go on, or null if none need. */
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
        if (strandsBacklog(dialog)) {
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

    /** Whether a message could meet the side as ended or gone, and so be counted as ended by an application. */
    private boolean mayGetMore(HeldDialog dialog, boolean reached) {
        StoredDialog stored = dialog.stored();
        return stored != null
                && !wasEndedBefore(dialog)
                && (reached || !dialog.isFinished() || (stored.peer() != null && !unit.holdsFarSideOf(dialog)));
    }

    /** The transport discards what comes for a side that has gone, while its EndDialog waits. */
    private static boolean endsInOrderRemotely(HeldDialog dialog) {
        return dialog.isRemote() && dialog.isFlowing() && dialog.ending() instanceof Ending.Plain;
    }

    /** Whether an application's END was committed earlier. A send that overlapped it may have left a message. */
    private static boolean wasEndedBefore(HeldDialog dialog) {
        StoredDialog stored = dialog.stored();
        return stored != null && stored.endpoint().state() == DialogState.DISCONNECTED_OUTBOUND;
    }

    /** A plain END cancels nothing that was committed, and it may not be an application that has ended the far side. */
    private static boolean strandsBacklog(HeldDialog dialog) {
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

    /** Returns whether nothing is left, and nothing more can come. */
    private boolean setAside(HeldDialog dialog, SetAsideCause cause, boolean reached) {
        // Asked before the queue is read, which then holds all that the far side has sent.
        boolean done = !reached && !farSideCanSend(dialog);
        if (dialog.mayHaveUnread()) {
            Removals.Batch batch = removals.setAside(
                    dialog.inbox().unread(), factsOf(dialog), dialog.terms().priority(), cause);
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
            // Earlier messages may wait there for an acknowledgement, and the transport sets all aside in order.
            dialog.outbox().passTo(terms.farHandle(), unit.store(), removals);
        } else {
            dialog.outbox()
                    .setAside(
                            removals,
                            DialogFacts.farSideOf(terms, factsOf(dialog)),
                            terms.priority(),
                            cause.as(SetAsideReason.UNDELIVERED));
        }
    }

    private DialogFacts factsOf(HeldDialog dialog) {
        return DialogFacts.of(dialog.terms(), unit.catalog());
    }

    private boolean farSideCanSend(HeldDialog dialog) {
        StoredDialog stored = dialog.stored();
        if (stored == null || stored.peer() == null || wasEndedBefore(dialog)) {
            return false;
        }
        if (dialog.isRemote()) {
            return RemoteDialog.of(unit.store(), dialog.terms().handle())
                    .filter(far -> far.remains().state() != DialogState.CLOSED)
                    .isPresent();
        }
        UUID far = dialog.terms().farHandle();
        // Without its lock, a transaction that has not seen this side's end may be about to commit a send.
        return unit.held(far)
                .map(held ->
                        held.isFlowing() && !(held.isEnded() && held.outbox().isEmpty()))
                .orElseGet(() -> unit.store()
                        .peek(far)
                        .filter(peer -> peer.endpoint().state() != DialogState.ERROR)
                        .isPresent());
    }

    /** Empty unless the broker or an operator has failed the dialog, and nobody has asked for its messages to go. */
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
