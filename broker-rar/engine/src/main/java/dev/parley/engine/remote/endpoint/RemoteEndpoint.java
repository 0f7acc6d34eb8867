package dev.parley.engine.remote.endpoint;

import dev.parley.DialogError;
import dev.parley.DialogState;
import dev.parley.engine.admission.FarErrors;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.DisruptiveChange;
import dev.parley.engine.link.WaitReason;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.message.SystemMessages;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Removal;
import dev.parley.engine.model.Span;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.node.TransportSettings;
import dev.parley.engine.remote.wire.Digest;
import dev.parley.engine.remote.wire.Extension;
import dev.parley.engine.remote.wire.Position;
import dev.parley.engine.removal.Removals;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.table.CloseMarkerRow;
import dev.parley.engine.table.RemoteEndpointRow;
import dev.parley.engine.table.RowChange;
import dev.parley.engine.table.Tables;
import dev.parley.engine.trace.TraceContext;
import dev.parley.engine.xml.ErrorBody;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Represents the far side of a remote dialog in this broker's store, with one transaction's changes.
 *
 * <p>It is stored as an endpoint of the service {@link Catalog#REMOTE_SERVICE_ID} and a {@link RemoteEndpointRow}. It
 * is alone in its group, which the transport locks. The local side delivers into its queue, which therefore holds the
 * messages in transmission, and leaves a {@link CloseMarkerRow} when it is deleted. The remote endpoint stays until
 * both brokers have finished with the dialog.
 */
public final class RemoteEndpoint {

    private final StoreTransaction store;
    private final ConversationEndpoint before;
    private final @Nullable RemoteEndpointRow rowBefore;
    private final RemoteState state;
    private StoredDialog.@Nullable Peer own;
    private long stored;
    private long acknowledged;

    private long reviewedFor;
    private long tombstoneUntil;
    private final boolean wasScheduled;
    private boolean hide;
    private boolean tookCloseMarker;
    private @Nullable UnacknowledgedMessages unacknowledged;
    private boolean settingAside;
    private boolean disposed;
    private boolean removed;

    private RemoteEndpoint(
            StoreTransaction store, ConversationEndpoint endpoint, RemoteState state, @Nullable RemoteEndpointRow row) {
        this.store = store;
        this.state = state;
        before = endpoint;
        rowBefore = row;
        wasScheduled = isScheduled();
        stored = endpoint.counters().nextSend();
        acknowledged = endpoint.counters().nextReceive();

        reviewedFor = endpoint.schedule().reviewedFor();
        tombstoneUntil =
                endpoint.state() == DialogState.CLOSED ? endpoint.schedule().dueAt() : ConversationEndpoint.NEVER;
    }

    public static boolean is(StoredDialog dialog) {
        return dialog.endpoint().terms().service() == Catalog.REMOTE_SERVICE_ID;
    }

    public static boolean is(StoredDialog.@Nullable Peer peer) {
        return peer != null && peer.service() == Catalog.REMOTE_SERVICE_ID;
    }

    /** Adds the remote endpoint for the target of a dialog whose first message is leaving. */
    public static void addFor(
            ConversationEndpoint.Terms initiator, Catalog catalog, long reviewedFor, Changes changes) {
        boolean sealed = initiator.encryption()
                || catalog.bindingFor(initiator.farService()).isPresent();
        RemoteState state = new RemoteState(
                initiator.service(),
                initiator.farService(),
                catalog.contracts().get(initiator.contract()).name(),
                sealed,
                new byte[0]);
        state.farBroker = initiator.farBroker();
        ConversationEndpoint endpoint = endpointFor(initiator, catalog.nameOf(initiator.service()), reviewedFor);
        changes.added().add(endpoint);
        changes.rows().add(RowChange.put(state.toRow(endpoint.terms())));
    }

    /**
     * Does WITH CLEANUP for a local side that is already deleted. The transaction must have locked the remote endpoint.
     */
    public static void cleanUp(
            StoreTransaction store,
            StoredDialog locked,
            Removal reason,
            Catalog catalog,
            Removals removals,
            Changes changes) {
        RemoteEndpoint remote = read(store, locked).orElseThrow();
        remote.state.forget(reason);
        remote.review(catalog);
        remote.removed = remote.own == null && remote.disposeUnacknowledged(catalog, removals);
        remote.writeTo(changes, removals);
    }

    /** Empty if the remote endpoint has been deleted meanwhile, which can happen unless it is locked. */
    public static Optional<RemoteEndpoint> read(StoreTransaction store, StoredDialog dialog) {
        return store.row(Tables.REMOTE_ENDPOINT, dialog.endpoint().handle()).map(row -> {
            RemoteEndpoint remote = new RemoteEndpoint(store, dialog.endpoint(), RemoteState.of(row), row);
            remote.own = dialog.peer();
            if (remote.own == null && row.ownClose() == null) {
                store.row(Tables.CLOSE_MARKER, row.id()).ifPresent(remote::take);
            }

            return remote;
        });
    }

    /**
     * Makes the remote endpoint for an initiator whose dialog is arriving. It is not written while it
     * {@linkplain #isProvisional is provisional}.
     */
    public static RemoteEndpoint arriving(
            StoreTransaction store,
            ConversationEndpoint.Terms target,
            String service,
            long reviewedFor,
            RemoteState state) {
        return new RemoteEndpoint(store, endpointFor(target, service, reviewedFor), state, null);
    }

    public UUID handle() {
        return before.handle();
    }

    /** The remote endpoint's terms. Their far service and far handle are those of the local side. */
    public ConversationEndpoint.Terms terms() {
        return before.terms();
    }

    public RemoteState state() {
        return state;
    }

    /** The local side; null before the first message arrives, and after END. */
    public StoredDialog.@Nullable Peer own() {
        return own;
    }

    void ownCreated(int service) {
        own = new StoredDialog.Peer(service, false);
    }

    public boolean isAtInitiator() {
        return !terms().initiator();
    }

    /** How many of the far side's messages this broker has accepted. */
    public long stored() {
        return stored;
    }

    /** Counts an accepted message, and keeps the digest that the far broker sent with it. */
    public void storedOneMore(@Nullable Digest digest) {
        stored++;
        state.storedDigest = digest;
    }

    /** The extension for a payload whose fragments have these digests, or that carries the {@link #error}. */
    public Extension extension(List<Digest> digests, boolean carriesError) {
        boolean takesNoMore =
                state.refusal != null ? !state.refusal.equals(FarErrors.OUT_OF_STEP) : own == null && !isProvisional();
        Optional<Message> error = carriesError && state.refusal == null ? at(Message.FAR_ERROR) : Optional.empty();
        return new Extension(
                state.storedDigest,
                takesNoMore,
                digests,
                error.filter(SystemMessages::isByOperator).isPresent(),
                error.flatMap(message ->
                                TraceContext.in(Envelope.of(message.content()).headers()))
                        .map(TraceContext::parent)
                        .orElse(""));
    }

    public Position acknowledged() {
        return state.fragments.sequence() == acknowledged ? state.fragments : new Position(acknowledged, 0);
    }

    /** Records the far broker's position. It moves back only if that broker has lost the start of a large message. */
    public void acknowledge(Position position, Digest digest) {
        acknowledged = position.sequence();
        state.acknowledgedDigest = digest;
        state.fragments = position.offset() == 0 ? Position.START : position;
        // A refusal is not in the queue, so the retries must go on to send it.
        if (state.refusal == null) {
            resume();
        }
    }

    /** Ends the retries. The dialog's messages become visible to the transmitter again. */
    public void resume() {
        state.clearStatus();
        state.retryAt = null;
        state.waitReason = null;
    }

    /** Whether anything may still have to go to the far side. */
    public boolean isSending() {
        return !state.settled && !state.farClosed;
    }

    /** Whether this broker has finished with the dialog, and keeps at most a tombstone. */
    public boolean isOver() {
        return removed || tombstoneUntil != ConversationEndpoint.NEVER;
    }

    /**
     * Whether this is a tombstone that cannot expire yet, as the initiator may not know that its first message has
     * arrived.
     */
    public boolean awaitsConfirmation() {
        return !removed && isOver() && isScheduled();
    }

    /**
     * Sets the tombstone to expire. Call once the initiator will not resend its first message: only the copies that are
     * already on their way can then arrive.
     */
    public void scheduleTombstoneExpiry(long now, TransportSettings settings) {
        tombstoneUntil = now + settings.tombstoneTime();
        state.retryAt = null;
        state.waitReason = null;
        state.clearStatus();
    }

    public boolean hasExpired(long now) {
        return terms().expiresAt() <= now;
    }

    /** Whether the dialog is blocked or waits for a retry. Its messages are then hidden from the transmitter. */
    public boolean isScheduled() {
        return state.retryAt != null || state.waitReason != null;
    }

    public void retryAt(long time) {
        state.retryAt = time;
        state.waitReason = null;
        hide = true;
    }

    /** Hides the messages that were queued after the dialog was scheduled. */
    public void hideAgain() {
        hide = isScheduled();
    }

    public void block(WaitReason reason, String obstacle) {
        hide |= state.waitReason == null;
        state.retryAt = null;
        state.waitReason = reason;
        state.obstacle = obstacle;
    }

    /** The Error to send, which overtakes all unsent messages. Empty if there is none. */
    public Optional<DialogError> error() {
        return Optional.ofNullable(state.refusal)
                .or(() -> at(Message.FAR_ERROR)
                        .map(error -> ErrorBody.read(error.content().body())));
    }

    /** Whether the local side was ended WITH CLEANUP. */
    boolean wasCleanedUp() {
        return state.ownClose == CloseMarkerRow.Kind.CLEANUP;
    }

    public List<Message> unsent(long from, Budget budget) {
        return store.messages(new Span(MessageBox.QUEUE, handle(), from, Long.MAX_VALUE), budget);
    }

    /** Whether {@link #settle} has work to do. It needs no lock. */
    public boolean isUnsettled(Catalog catalog, long now) {
        return !isSending()
                || hasExpired(now)
                || reviewedFor < catalog.reviews().forDialogs()
                || isAbandoned();
    }

    /**
     * Applies the lifetime and any changes of definitions. Once both sides have closed, disposes of the unacknowledged
     * messages, and deletes the remote endpoint or makes it a tombstone.
     */
    void settle(Catalog catalog, long now, TransportSettings settings, Removals removals) {
        review(catalog);
        if (state.forgottenAs != null) {
            // While the local side exists, a transaction that holds it may still add a message.
            removed = own == null && disposeUnacknowledged(catalog, removals);
            return;
        }
        removed |= tombstoneUntil <= now;
        if (isOver() || isProvisional()) {
            return;
        }
        boolean abandoned = isAbandoned();
        state.settled |= hasExpired(now) || abandoned;
        if (own != null || isSending() || !disposeUnacknowledged(catalog, removals)) {
            return;
        }
        disposed = true;
        if (isAtInitiator()) {
            removed = true;
        } else if (abandoned && !hasExpired(now)) {
            tombstoneUntil = Math.min(terms().expiresAt(), ConversationEndpoint.NEVER - 1);
            retryAt(now + settings.retryDelay());
        } else if (state.settled) {
            scheduleTombstoneExpiry(now, settings);
        } else if (!isScheduled()) {
            // Until the initiator confirms, it may send its first message again at any time.
            retryAt(now + settings.retryDelay());
        }
    }

    /**
     * Whether both sides have closed, and the remote endpoint stays only because setting its messages aside takes
     * several transactions.
     */
    public boolean isSettingAside() {
        return settingAside;
    }

    /** Stores what this transaction has learned. Messages that the far broker has acknowledged are deleted here. */
    void writeTo(Changes changes, Removals removals) {
        long from = before.counters().nextReceive();
        if (acknowledged > from) {
            removals.passedOn(new Span(MessageBox.QUEUE, handle(), from, acknowledged - 1));
        }
        if (tookCloseMarker) {
            changes.rows().add(RowChange.delete(Tables.CLOSE_MARKER, handle()));
        }
        if (removed && rowBefore != null) {
            removals.removeEndpoint(before);
            changes.rows().add(RowChange.delete(Tables.REMOTE_ENDPOINT, handle()));
        }
        if (removed || isProvisional()) {
            return;
        }
        long dueAt = state.settled ? tombstoneUntil : terms().expiresAt();
        ConversationEndpoint after = new ConversationEndpoint(
                terms(),
                before.group(),
                storedState(),
                new ConversationEndpoint.Counters(stored, stored, acknowledged),
                new ConversationEndpoint.Schedule(
                        ConversationEndpoint.NEVER, settingAside ? 0 : dueAt, ConversationEndpoint.NEVER, reviewedFor));
        if (rowBefore == null) {
            changes.added().add(after);
        } else if (!after.equals(before)) {
            changes.updated().add(after);
        }
        RemoteEndpointRow row = state.toRow(terms());
        if (!row.equals(rowBefore)) {
            changes.rows().add(RowChange.put(row));
        }
        if (disposed) {
            removals.dropNotices(handle());
        }
        writeVisibility(changes);
    }

    /** Whether the dialog is arriving and nothing needs storing yet: no whole message, refusal or close. */
    public boolean isProvisional() {
        return rowBefore == null && stored == 0 && state.refusal == null && !state.farClosed;
    }

    /**
     * The state is from the remote endpoint's point of view, so DISCONNECTED_INBOUND means that the local side has
     * ended.
     */
    private DialogState storedState() {
        if (isOver()) {
            return DialogState.CLOSED;
        }
        return state.ownClose != null && isSending() ? DialogState.DISCONNECTED_INBOUND : DialogState.CONVERSING;
    }

    private void writeVisibility(Changes changes) {
        // Hiding may also hide a message that is committed just now. That is safe only if a retry will find the
        // message.
        if (isScheduled() && hide) {
            changes.hidden().add(before.group());
        } else if (!isScheduled() && wasScheduled) {
            changes.shown().add(before.group());
        }
    }

    /** Disposes of a batch of the unacknowledged messages, and returns whether all have gone. */
    private boolean disposeUnacknowledged(Catalog catalog, Removals removals) {
        if (unacknowledged == null) {
            unacknowledged = new UnacknowledgedMessages(this, removals);
        }
        unacknowledged.dispose(catalog);
        settingAside = !unacknowledged.areGone();
        return !settingAside;
    }

    private void review(Catalog catalog) {
        for (DisruptiveChange disruptiveChange : catalog.reviews().after(reviewedFor)) {
            reviewedFor = disruptiveChange.id();
            if (disruptiveChange.kind() == DisruptiveChange.Kind.NEW_BROKER) {
                state.forget(Removal.DROPPED);
            }
            if (disruptiveChange.kind() == DisruptiveChange.Kind.ERROR_BROKER_CONVERSATIONS
                    && own == null
                    && isSending()) {
                state.refusal = FarErrors.ALL_FAILED;
            }
        }
    }

    private boolean isAbandoned() {
        return own == null && !state.settled && wasCleanedUp();
    }

    private Optional<Message> at(long sequence) {
        return store.messages(new Span(MessageBox.QUEUE, handle(), sequence, sequence), Budget.of(1)).stream()
                .findFirst();
    }

    private static ConversationEndpoint endpointFor(ConversationEndpoint.Terms own, String service, long reviewedFor) {
        ConversationEndpoint.Terms terms = new ConversationEndpoint.Terms(
                own.farHandle(),
                own.handle(),
                own.conversation(),
                !own.initiator(),
                Catalog.REMOTE_SERVICE_ID,
                service,
                null,
                own.contract(),
                own.priority(),
                own.expiresAt(),
                own.encryption());
        return new ConversationEndpoint(
                terms,
                terms.handle(),
                DialogState.CONVERSING,
                ConversationEndpoint.Counters.ZERO,
                new ConversationEndpoint.Schedule(
                        ConversationEndpoint.NEVER, terms.expiresAt(), ConversationEndpoint.NEVER, reviewedFor));
    }

    private void take(CloseMarkerRow marker) {
        state.ownClose = marker.kind();
        state.ownCloseRemoval = marker.removal();
        tookCloseMarker = true;
    }
}
