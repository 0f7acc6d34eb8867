package dev.parley.engine.dialog;

import static dev.parley.engine.model.ConversationEndpoint.NEVER;

import dev.parley.BrokerException;
import dev.parley.DialogError;
import dev.parley.DialogState;
import dev.parley.MessageKind;
import dev.parley.engine.admission.FarErrors;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.message.SystemMessages;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.Removal;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.remote.endpoint.RemoteEndpoint;
import dev.parley.engine.removal.Removals;
import dev.parley.engine.removal.SetAsideCause;
import dev.parley.engine.request.Ending;
import dev.parley.engine.store.Changes;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An endpoint whose group a transaction holds, with that transaction's changes to it: the state machine of a dialog.
 *
 * <p>The far side's state is read once, when the dialog is locked, so it does not change during the transaction.
 */
public sealed class HeldDialog permits HeldPlainMessage {

    private final ConversationEndpoint.Terms terms;
    private final @Nullable StoredDialog stored;
    private Inbox inbox;
    private Outbox outbox;
    private UUID group;
    private DialogState ownState;
    private long timerAt;
    private long blockedAt;
    private long reviewedFor;

    /**
     * When the sweeper is to look at an outbox that {@linkplain #isDelayed is delayed}. The time is not stored by itself. The side's stored
     * deadline is never later, and a look that comes too early finds the exact time.
     */
    private long delayedUntil;

    private @Nullable Ending ending;
    private Map<String, Object> endHeaders = Map.of();
    private @Nullable DialogError failure;
    private boolean sendPromised;
    private Removal removal = Removal.ENDED;
    private @Nullable SetAsideCause setAsideCause;
    private @Nullable Message receivedError;
    private boolean staysClosed;
    private Consumer<HeldDialog> beforeChange = dialog -> {};

    HeldDialog(ConversationEndpoint endpoint, @Nullable StoredDialog stored) {
        this.stored = stored;
        terms = endpoint.terms();
        inbox = new Inbox(terms.handle(), endpoint.counters().nextReceive());
        outbox = new Outbox(terms.handle(), endpoint.counters());
        group = endpoint.group();
        ownState = endpoint.state();
        timerAt = endpoint.schedule().timerAt();
        blockedAt = endpoint.schedule().blockedAt();
        reviewedFor = endpoint.schedule().reviewedFor();
        delayedUntil = endpoint.schedule().dueAt();
    }

    public static HeldDialog begun(ConversationEndpoint.Terms terms, UUID group, long reviewedFor) {
        return new HeldDialog(ConversationEndpoint.initial(terms, group, reviewedFor), null);
    }

    public static HeldDialog loaded(StoredDialog stored) {
        if (stored.plain() != null) {
            return new HeldPlainMessage(stored);
        }

        HeldDialog dialog = new HeldDialog(stored.endpoint(), stored);
        if (dialog.ownState == DialogState.ERROR && stored.closing() == MessageKind.ERROR) {
            // Both sides failed at once, and an endpoint gets one Error only.
            dialog.inbox.removeNotice(Message.FAR_ERROR);
        }
        return dialog;
    }

    /** Has the observer called before each change that a statement makes. */
    public void observe(Consumer<HeldDialog> observer) {
        beforeChange = observer;
    }

    /** The dialog's present state, without the messages that it has sent. Its cost is constant. */
    public HeldDialog snapshot() {
        HeldDialog snapshot = stored == null ? begun(terms, group, reviewedFor) : loaded(stored);
        copyStateTo(snapshot);
        snapshot.outbox = outbox.counters();
        return snapshot;
    }

    /** Goes back to an earlier {@link #snapshot}. */
    public void restore(HeldDialog snapshot) {
        snapshot.copyStateTo(this);
        outbox.truncate(snapshot.outbox.nextSend());
    }

    private void copyStateTo(HeldDialog copy) {
        copy.group = group;
        copy.reviewedFor = reviewedFor;
        copy.inbox = inbox.copy();

        copy.ownState = ownState;
        copy.timerAt = timerAt;
        copy.blockedAt = blockedAt;
        copy.ending = ending;
        copy.endHeaders = endHeaders;
        copy.failure = failure;
        copy.sendPromised = sendPromised;
        copy.removal = removal;
        copy.setAsideCause = setAsideCause;
        copy.receivedError = receivedError;
    }

    public long timerAt() {
        return timerAt;
    }

    public long reviewedFor() {
        return reviewedFor;
    }

    void reviewed(long disruptiveChange) {
        reviewedFor = disruptiveChange;
    }

    public ConversationEndpoint.Terms terms() {
        return terms;
    }

    /** Null for a dialog that this transaction began. */
    public @Nullable StoredDialog stored() {
        return stored;
    }

    public UUID group() {
        return group;
    }

    /** Whether this transaction has moved a stored dialog to another group. */
    public boolean isMoved() {
        return stored != null && !group.equals(stored.endpoint().group());
    }

    /** Whether the dialog is in this group, or is stored in it. */
    public boolean isOrWasIn(UUID id) {
        return group.equals(id) || (stored != null && stored.endpoint().group().equals(id));
    }

    public Inbox inbox() {
        return inbox;
    }

    public Outbox outbox() {
        return outbox;
    }

    /** How this transaction has ended the dialog, if it has. */
    public @Nullable Ending ending() {
        return ending;
    }

    /** The headers of the EndDialog or Error that this transaction's ending sends. */
    public Map<String, Object> endHeaders() {
        return endHeaders;
    }

    public void endHeaders(Map<String, Object> headers) {
        beforeChange.accept(this);
        endHeaders = headers;
    }

    /** Whether this side has been ended, in this transaction or an earlier one. */
    public boolean isEnded() {
        return ending != null || wasStoredAs(DialogState.DISCONNECTED_OUTBOUND) || isClosed();
    }

    /** Whether an earlier transaction ended this side, which is still stored only to account for its messages. */
    public boolean isClosed() {
        return wasStoredAs(DialogState.CLOSED) && terms.service() != Catalog.REMOTE_SERVICE_ID;
    }

    /** Restores the stored {@link Closing} of a side that {@linkplain #isClosed is closed}. */
    public void resume(Closing closing) {
        setAsideCause = closing.cause();
        removal = setAsideCause == null ? Removal.DROPPED : Removal.ENDED;
        if (closing.failed()) {
            ownState = DialogState.ERROR;
        }
    }

    public void stayClosed() {
        staysClosed = true;
    }

    /** The reason under which this side's messages are counted, if its end destroys them. */
    public Removal removal() {
        return removal;
    }

    /** Null unless this side was ended with its messages to be set aside. */
    public @Nullable SetAsideCause setAsideCause() {
        return setAsideCause;
    }

    /** The Error that this transaction has received, if it has. */
    public @Nullable Message receivedError() {
        return receivedError;
    }

    public boolean hasFailed() {
        return stateApartFromEnding() == DialogState.ERROR;
    }

    /** False if it is certain that no {@link Closing} is stored for this side. */
    public boolean mayHaveClosingRow() {
        return wasStoredAs(DialogState.ERROR) || isClosed();
    }

    /** False if it is certain, without reading the store, that no application message waits for this side. */
    public boolean mayHaveUnread() {
        return stored != null && ownState != DialogState.DISCONNECTED_INBOUND;
    }

    /** Whether what was sent may still go out: the far side has not ended the dialog, and it has not failed. */
    public boolean isFlowing() {
        DialogState state = stateApartFromEnding();
        return state != DialogState.ERROR && state != DialogState.DISCONNECTED_INBOUND;
    }

    public DialogState state() {
        if (!isEnded()) {
            return stateApartFromEnding();
        }
        boolean stillSending = isFlowing() && outbox.hasStoredBacklog() && !(ending instanceof Ending.WithCleanup);
        return stillSending ? DialogState.DISCONNECTED_OUTBOUND : DialogState.CLOSED;
    }

    /**
     * Whether a SEND is allowed. Once true, it stays so for the transaction, even if that later receives the far side's
     * EndDialog or Error.
     */
    public boolean promiseSend() {
        beforeChange.accept(this);

        sendPromised = canSend();
        return sendPromised;
    }

    /**
     * Fires the timer and expires the lifetime, if they are due. Every lock holder calls it, so both work while the
     * sweeper cannot get the lock.
     */
    public void catchUp(long now) {

        if (timerAt <= now) {
            beforeChange.accept(this);

            timerAt = NEVER;
            inbox.post(SystemMessages.timer(now));
        }
        // The lifetime no longer applies once the far side has ended. The Error would overtake that side's messages,
        // and they would never be read.
        if (terms.expiresAt() <= now && isFlowing()) {
            fail(FarErrors.EXPIRED, now);
        }
    }

    /** From when this side has a Timer or an Error that the store does not have: 0 if it has one now. */
    public long noticeDueAt() {
        if (isEnded()) {
            return NEVER;
        }
        return inbox.hasNotices() ? 0 : Math.min(timerAt, isFlowing() ? terms.expiresAt() : NEVER);
    }

    /** Why this transaction has failed the dialog, if it has. */
    public @Nullable DialogError failure() {
        return failure;
    }

    /** Whether the far side is on another broker, as far as is stored. */
    public boolean isRemote() {
        return stored != null && RemoteEndpoint.is(stored.peer());
    }

    public void fail(DialogError error, long now) {
        beforeChange.accept(this);

        failure = error;
        ownState = DialogState.ERROR;
        inbox.post(SystemMessages.error(Message.OWN_ERROR, error, now));
    }

    public void requireSendable() {
        if (!canSend()) {
            throw BrokerErrors.wrongState(BrokerException.CANNOT_SEND, "send on", terms, state());
        }
    }

    public void send(Message.Label label, Content content, long now) {
        beforeChange.accept(this);

        outbox.add(new Message(outbox.nextSend(), label, content, now));
        if (ownState == DialogState.STARTED_OUTBOUND) {
            ownState = DialogState.CONVERSING;
        }
    }

    /** Runs a statement as if it had come before this transaction's END, which takes effect only at the commit. */
    public void beforeEnding(Runnable statement) {
        Ending given = ending;
        beforeChange.accept(this);

        ending = null;
        try {
            statement.run();
        } finally {
            ending = given;
        }
    }

    public void setTimer(long at) {
        if (isEnded() || (state() == DialogState.ERROR && !sendPromised)) {
            throw BrokerErrors.wrongState(ErrorNumber.CANNOT_SET_TIMER, "set a timer on", terms, state());
        }
        if (at > terms.expiresAt()) {
            throw BrokerErrors.timerAfterLifetime(terms, at);
        }
        beforeChange.accept(this);
        inbox.removeNotice(Message.TIMER);
        timerAt = at;
    }

    public void moveTo(UUID destination) {
        beforeChange.accept(this);

        group = destination;
    }

    public void end(Ending how, Removal reason) {

        if (ending instanceof Ending.WithCleanup || (isEnded() && !(how instanceof Ending.WithCleanup))) {
            throw BrokerErrors.wrongState(ErrorNumber.CANNOT_END, "end", terms, state());
        }
        terminate(how, reason);
    }

    /** Ends this side whatever its state, and destroys its messages. */
    public void terminate(Ending how, Removal reason) {
        beforeChange.accept(this);

        ending = how;
        timerAt = NEVER;
        removal = reason;
        setAsideCause = null;
    }

    /** Ends this side on the broker's own account. What it has sent goes on, and what it has not read is set aside. */
    public void endKeepingMessages(Ending how, SetAsideCause cause) {
        terminate(how, Removal.ENDED);
        setAsideCause = cause;
    }

    /**
     * Merges the given stored messages with this transaction's own Timer and Error, and returns those that RECEIVE may
     * return, in order.
     */
    public List<Message> deliverable(List<Message> messages) {
        if (isEnded()) {
            return List.of();
        }
        List<Message> ready = inbox.deliverable(messages);
        ready.removeIf(message -> message.sequence() == Message.FAR_ERROR && ownState == DialogState.ERROR);
        return ready;
    }

    public void consume(Message message) {
        beforeChange.accept(this);

        inbox.consume(message);

        if (message.kind() == MessageKind.ERROR) {
            receivedError = message;
            ownState = DialogState.ERROR;
        } else if (message.kind() == MessageKind.END_DIALOG && ownState != DialogState.ERROR) {
            ownState = DialogState.DISCONNECTED_INBOUND;
        }
    }

    /** Records that the outbox is blocked until the catalog changes from this version. */
    public void blockedBy(long catalogVersion) {
        blockedAt = catalogVersion;
    }

    /** Records that the outbox's first message must not go before this time. */
    public void delayUntil(long time) {
        blockedAt = NEVER;
        delayedUntil = time;
    }

    /** Whether messages wait in the outbox for a time, and not for a change of the catalog. */
    public boolean isDelayed() {
        return blockedAt == NEVER && !outbox.isEmpty() && isFlowing();
    }

    /** Whether the endpoint can be deleted, once the commit has delivered what it can. */
    public boolean isFinished() {
        return isEnded() && !staysClosed && (outbox.isEmpty() || !isFlowing() || ending instanceof Ending.WithCleanup);
    }

    public void writeTo(Changes changes, Removals removals, boolean retain) {
        outbox.writeTo(changes, removals);
        if (isFinished()) {
            if (stored != null) {
                removals.removeEndpoint(stored.endpoint());
            }
            return;
        }
        writeEndpoint(changes);
        if (!isEnded()) {
            inbox.writeTo(changes, removals, retain);

            if (retain) {
                outbox.retainIn(changes);
            }
        } else if (stored != null && (ending != null || stored.closing() == MessageKind.ERROR)) {
            inbox.removeReceived(removals, false);
            removals.dropNotices(terms.handle());
            removals.dropCopies(terms.handle());
        }
    }

    private void writeEndpoint(Changes changes) {
        ConversationEndpoint endpoint = new ConversationEndpoint(
                terms,
                group,
                storedState(),
                new ConversationEndpoint.Counters(outbox.nextSend(), outbox.nextDelivery(), inbox.next()),
                new ConversationEndpoint.Schedule(
                        timerAt, dueAt(), isFlowing() && !outbox.isEmpty() ? blockedAt : NEVER, reviewedFor));
        if (stored == null) {
            changes.added().add(endpoint);
        } else if (!endpoint.equals(stored.endpoint())) {
            changes.updated().add(endpoint);
            if (isMoved()) {
                changes.moved().add(endpoint);
                changes.vacated().add(stored.endpoint().group());
            }
        }
    }

    private DialogState storedState() {
        if (staysClosed) {
            return DialogState.CLOSED;
        }
        return isEnded() ? DialogState.DISCONNECTED_OUTBOUND : ownState;
    }

    /**
     * When the sweeper must next look at this side. A closed side is due at every sweep, unless it has messages to
     * send.
     */
    private long dueAt() {
        if (staysClosed && (outbox.isEmpty() || !isFlowing())) {
            return 0;
        }
        return Math.min(Math.min(timerAt, isFlowing() ? terms.expiresAt() : NEVER), isDelayed() ? delayedUntil : NEVER);
    }

    private boolean wasStoredAs(DialogState state) {
        return stored != null && stored.endpoint().state() == state;
    }

    private boolean canSend() {
        return !isEnded() && (sendPromised || isFlowing());
    }

    private DialogState stateApartFromEnding() {
        MessageKind closing = stored == null ? null : stored.closing();
        if (closing == null || ownState == DialogState.ERROR) {
            return ownState;
        }
        return closing == MessageKind.ERROR ? DialogState.ERROR : DialogState.DISCONNECTED_INBOUND;
    }
}
