package dev.parley.engine.remote.endpoint;

import dev.parley.DialogError;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Fields;
import dev.parley.engine.model.Removal;
import dev.parley.engine.remote.wire.Digest;
import dev.parley.engine.remote.wire.Position;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a stand-in's endpoint has no column for. It is the note of its group. */
public final class RemoteState {
    /** The id of the service on this broker; 0 if a dialog was refused for want of one. */
    public final int ownService;

    public final String farService;
    public final String contract;
    public final boolean sealed;

    /** At a target, the dialog's key under the master key. An initiator derives its own. */
    public final byte[] key;

    /** Once the dialog is {@link #opened}, it is pinned to this one. */
    public @Nullable String farBroker;

    /** The far broker is known to have the dialog on disk. */
    public boolean opened;

    /** The far side's EndDialog or Error is stored here, or the far side has gone. */
    public boolean farClosed;

    /** Nothing more need be sent or confirmed: this side's close is acknowledged, or nobody is left to hear it. */
    public boolean settled;

    /** An Error that arrivals have caused, which the far side is to get. */
    public @Nullable DialogError refusal;

    /** How much of the first unacknowledged message the far broker holds in memory. */
    Position fragments = Position.START;

    /** Of this side's messages that the far broker has acknowledged. */
    public Digest acknowledgedDigest = Digest.START;

    /** What the far broker gave with the last message that was taken; null if it gave none. */
    public @Nullable Digest storedDigest;

    /** The Error that the far broker has sent, or its reason for answering that the dialog is gone. */
    public @Nullable DialogError farError;

    /** The far broker has said that its application gets none of the unacknowledged messages. */
    public boolean receiptIsFinal;

    /** The far broker has acknowledged this side's close, and with it all the messages that it will ever take. */
    public boolean closeAcknowledged;

    /** If set, the stand-in goes once its endpoint has, with no tombstone, and its messages are destroyed for this reason. */
    @Nullable
    Removal forgottenAs;

    /** The retries since the last acknowledgement. */
    public int attempts;

    /** Why nothing can be sent. */
    public @Nullable String obstacle;

    /** What the far broker or a forwarder has said about the last attempt. */
    public @Nullable String notice;

    /** Why acknowledgements cannot be sent. */
    public @Nullable String unanswered;

    public RemoteState(int ownService, String farService, String contract, boolean sealed, byte[] key) {
        this.ownService = ownService;
        this.farService = farService;
        this.contract = contract;
        this.sealed = sealed;
        this.key = key;
    }

    static RemoteState decode(Content note) {
        Fields fields = new Fields(note);
        RemoteState state =
                new RemoteState(fields.next(Integer.class), fields.text(), fields.text(), fields.flag(), note.body());
        state.farBroker = fields.optionalText();
        state.opened = fields.flag();
        state.farClosed = fields.flag();
        state.settled = fields.flag();
        state.refusal = readError(fields);
        state.fragments = new Position(fields.number(), fields.next(Integer.class));
        state.attempts = fields.next(Integer.class);
        state.obstacle = fields.optionalText();
        state.notice = fields.optionalText();
        state.unanswered = fields.optionalText();
        // A note may end here. The digests then start with the first message that is unacknowledged.
        if (fields.hasMore()) {
            state.acknowledgedDigest = new Digest(fields.number());
            boolean given = fields.flag();
            Digest stored = new Digest(fields.number());
            state.storedDigest = given ? stored : null;
            state.farError = readError(fields);
            state.receiptIsFinal = fields.flag();
        }
        if (fields.hasMore()) {
            state.closeAcknowledged = fields.flag();
            state.forgottenAs = Optional.ofNullable(fields.optionalText())
                    .map(Removal::valueOf)
                    .orElse(null);
        }
        return state;
    }

    private static @Nullable DialogError readError(Fields fields) {
        int code = fields.next(Integer.class);
        String description = fields.optionalText();
        return description == null ? null : new DialogError(code, description);
    }

    Content encode() {
        return Fields.encode(
                key,
                ownService,
                farService,
                contract,
                sealed,
                farBroker,
                opened,
                farClosed,
                settled,
                refusal == null ? 0 : refusal.code(),
                refusal == null ? null : refusal.description(),
                fragments.sequence(),
                fragments.offset(),
                attempts,
                obstacle,
                notice,
                unanswered,
                acknowledgedDigest.value(),
                storedDigest != null,
                storedDigest == null ? 0L : storedDigest.value(),
                farError == null ? 0 : farError.code(),
                farError == null ? null : farError.description(),
                receiptIsFinal,
                closeAcknowledged,
                forgottenAs == null ? null : forgottenAs.name());
    }

    void forget(Removal reason) {
        forgottenAs = reason;
        settled = true;
    }

    public Optional<String> status() {
        String silence = attempts == 0
                ? null
                : "The far broker has not acknowledged after %d retries. Check that it runs, and that it and each forwarder have a route back."
                        .formatted(attempts);
        return Stream.of(obstacle, notice, unanswered, silence)
                .filter(Objects::nonNull)
                .findFirst();
    }

    public void clearStatus() {
        attempts = 0;
        obstacle = null;
        notice = null;
    }
}
