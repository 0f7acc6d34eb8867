package dev.parley.engine.remote.endpoint;

import static java.util.Objects.requireNonNullElse;

import dev.parley.DialogError;
import dev.parley.engine.link.PeerFailure;
import dev.parley.engine.link.WaitReason;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Rank;
import dev.parley.engine.model.Removal;
import dev.parley.engine.remote.wire.Digest;
import dev.parley.engine.remote.wire.Position;
import dev.parley.engine.table.CloseMarkerRow;
import dev.parley.engine.table.RemoteEndpointRow;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the transport knows of a remote endpoint, as one transaction changes it. It is stored as a {@link RemoteEndpointRow}. */
public final class RemoteState {
    /** The id of the local service; 0 if the dialog was refused because there is none. */
    public final int ownService;

    public final String farService;
    public final String contract;
    public final boolean sealed;

    /** At a target, the dialog's key under the master key. An initiator derives its own. */
    public final byte[] key;

    /** The far broker's instance. It cannot change once the dialog is {@link #opened}. */
    public @Nullable String farBroker;

    /** The far broker is known to have the dialog on disk. */
    public boolean opened;

    /** The far side's EndDialog or Error is stored here, or the far side has gone. */
    public boolean farClosed;

    /** Nothing more has to be sent or confirmed: the local close is acknowledged, or the far side no longer exists. */
    public boolean settled;

    /** The Error to send to the far side, because something that it sent was refused. */
    public @Nullable DialogError refusal;

    /** How much of the first unacknowledged message the far broker holds in memory. */
    Position fragments = Position.START;

    /** The digest of the local messages that the far broker has acknowledged. */
    public Digest acknowledgedDigest = Digest.START;

    /** The digest that came with the last message that was accepted; null if none came. */
    public @Nullable Digest storedDigest;

    /** The Error that the far broker has sent, or its reason for answering that the dialog is gone. */
    public @Nullable DialogError farError;

    /** The far broker has said that its application gets none of the unacknowledged messages. */
    public boolean receiptIsFinal;

    /** The far broker has acknowledged this side's close, and with it all the messages that it will ever take. */
    public boolean closeAcknowledged;

    /**
     * If set, the remote endpoint is deleted once the local side is, with no tombstone. Its messages are destroyed for
     * this reason.
     */
    @Nullable
    Removal forgottenAs;

    /** How the local side was ended; null while it exists, or if it never did. */
    CloseMarkerRow.@Nullable Kind ownClose;

    /** The reason under which that end destroys the unacknowledged messages; null if they are to be set aside. */
    @Nullable
    Removal ownCloseRemoval;

    /** The time of the next retry; null while the dialog is blocked, or gets its acknowledgements in time. */
    public @Nullable Long retryAt;

    /** Null unless the dialog is blocked. It is then retried only when something has changed. */
    public @Nullable WaitReason waitReason;

    /** The retries since the last acknowledgement. */
    public int attempts;

    /** Why nothing can be sent. */
    public @Nullable String obstacle;

    /** What the far broker or a forwarder has said about the last attempt. */
    public @Nullable PeerFailure notice;

    /** Why acknowledgements cannot be sent. */
    public @Nullable String unanswered;

    public RemoteState(int ownService, String farService, String contract, boolean sealed, byte[] key) {
        this.ownService = ownService;
        this.farService = farService;
        this.contract = contract;
        this.sealed = sealed;
        this.key = key;
    }

    static RemoteState of(RemoteEndpointRow row) {
        RemoteState state =
                new RemoteState(row.ownService(), row.farService(), row.contract(), row.sealed(), row.sealedKey());
        state.farBroker = row.farBroker();
        state.opened = row.opened();
        state.farClosed = row.farClosed();
        state.settled = row.settled();
        state.refusal = error(row.refusalCode(), row.refusal());
        state.fragments = new Position(row.fragmentSequence(), row.fragmentOffset());
        state.acknowledgedDigest = new Digest(row.acknowledgedDigest());
        state.storedDigest = row.storedDigest() == null ? null : new Digest(row.storedDigest());
        state.farError = error(row.farErrorCode(), row.farError());
        state.receiptIsFinal = row.receiptIsFinal();
        state.closeAcknowledged = row.closeAcknowledged();
        state.forgottenAs = row.forgottenAs();
        state.ownClose = row.ownClose();
        state.ownCloseRemoval = row.ownCloseRemoval();
        state.retryAt = row.retryAt();
        state.waitReason = row.waitReason();
        state.attempts = row.attempts();
        state.obstacle = row.obstacle();
        state.notice = row.notice() == null
                ? null
                : requireNonNullElse(row.noticeReason(), WaitReason.OTHER).with(row.notice());
        state.unanswered = row.unanswered();
        return state;
    }

    RemoteEndpointRow toRow(ConversationEndpoint.Terms terms) {
        return new RemoteEndpointRow(
                terms.handle(),
                ownService,
                farService,
                contract,
                sealed,
                key,
                farBroker,
                opened,
                farClosed,
                settled,
                refusal == null ? 0 : refusal.code(),
                refusal == null ? null : refusal.description(),
                fragments.sequence(),
                fragments.offset(),
                acknowledgedDigest.value(),
                storedDigest == null ? null : storedDigest.value(),
                farError == null ? 0 : farError.code(),
                farError == null ? null : farError.description(),
                receiptIsFinal,
                closeAcknowledged,
                forgottenAs,
                ownClose,
                ownCloseRemoval,
                retryAt,
                waitReason == null ? null : Rank.FIRST.priority() - terms.priority(),
                waitReason,
                attempts,
                obstacle,
                notice == null ? null : WaitReason.of(notice),
                notice == null ? null : notice.reason(),
                unanswered);
    }

    void forget(Removal reason) {
        forgottenAs = reason;
        settled = true;
    }

    public Optional<PeerFailure> status() {
        String silence = attempts == 0
                ? null
                : "The far broker has not acknowledged after %d retries. Check that it runs, and that it and each forwarder have a route back."
                        .formatted(attempts);
        return Optional.ofNullable(obstacle)
                .map(requireNonNullElse(waitReason, WaitReason.OTHER)::with)
                .or(() -> Optional.ofNullable(notice))
                .or(() -> Optional.ofNullable(unanswered != null ? unanswered : silence)
                        .map(PeerFailure::other));
    }

    public void clearStatus() {
        attempts = 0;
        obstacle = null;
        notice = null;
    }

    private static @Nullable DialogError error(int code, @Nullable String description) {
        return description == null ? null : new DialogError(code, description);
    }
}
