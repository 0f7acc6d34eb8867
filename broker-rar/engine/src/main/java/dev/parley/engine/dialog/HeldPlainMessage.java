package dev.parley.engine.dialog;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.PlainMessage;
import dev.parley.engine.model.Removal;
import dev.parley.engine.model.Span;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.removal.Addressee;
import dev.parley.engine.removal.Removals;
import dev.parley.engine.removal.SetAsideCause;
import dev.parley.engine.request.Ending;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.StoreTransaction;
import org.jspecify.annotations.Nullable;

/**
 * A plain message whose group a transaction holds.
 *
 * <p>Statements see it as a dialog with one message and no far side, so that RECEIVE has one way to read a group. It ends
 * when it is received, and nobody is told.
 */
public final class HeldPlainMessage extends HeldDialog {

    private static final Ending QUIETLY = new Ending.WithCleanup();

    private final PlainMessage plain;

    /** The content of a delayed message that this transaction puts into its queue. */
    private @Nullable Message released;

    HeldPlainMessage(StoredDialog stored) {
        super(stored.endpoint(), stored);
        plain = requireNonNull(stored.plain());
    }

    @Override
    public void catchUp(long now) {
        if (plain.expiresAt() <= now && !isEnded()) {
            terminate(QUIETLY, Removal.EXPIRED);
        }
    }

    @Override
    public long noticeDueAt() {
        return ConversationEndpoint.NEVER;
    }

    @Override
    public void consume(Message message) {
        super.consume(message);
        terminate(QUIETLY, Removal.ENDED);
    }

    @Override
    public void end(Ending how, Removal reason) {
        terminate(QUIETLY, reason);
    }

    @Override
    public void endKeepingMessages(Ending how, SetAsideCause cause) {
        super.endKeepingMessages(QUIETLY, cause);
    }

    @Override
    public void setTimer(long at) {
        throw new BrokerException(
                ErrorNumber.CANNOT_SET_TIMER,
                "The message came with no dialog, so there is none to set a timer on. Set a reminder instead.");
    }

    /** Whether the message was sent with a delay that has now passed. */
    public boolean isDue(long now) {
        return !isEnded() && plain.deliverAt() <= now;
    }

    /** Makes the commit move this delayed message into its queue. Returns the message's size. */
    public long release(StoreTransaction store) {
        Message delayed = store.messages(Span.all(MessageBox.DELAYED, plain.handle()), Budget.of(1))
                .get(0);
        // The age of its queue must not count the delay.
        released = new Message(
                delayed.sequence(),
                delayed.label(),
                delayed.content(),
                Math.max(delayed.enqueuedAt(), plain.deliverAt()));
        return released.content().size();
    }

    /** Adds what has happened to the message to the changes. Returns whether they put it into its queue. */
    public boolean writeTo(Changes changes, Removals removals, Catalog catalog) {
        SetAsideCause cause = setAsideCause();
        if (inbox().hasConsumed(0)) {
            removals.remove(plain, null);
        } else if (cause != null) {
            removals.setAside(plain, Addressee.of(terms(), group(), catalog), cause);
        } else if (removal() == Removal.EXPIRED) {
            removals.expire(plain, Addressee.of(terms(), group(), catalog));
        } else if (isEnded()) {
            removals.remove(plain, removal());
        } else if (released != null) {
            removals.release(asChanged(ConversationEndpoint.NEVER), released);
            return true;
        } else if (isMoved()) {
            changes.plainUpdated().add(asChanged(plain.deliverAt()));
            changes.vacated().add(plain.group());
        }
        return false;
    }

    private PlainMessage asChanged(long deliverAt) {
        return new PlainMessage(
                plain.handle(),
                group(),
                plain.service(),
                plain.origin(),
                plain.priority(),
                deliverAt,
                plain.expiresAt(),
                reviewedFor());
    }
}
