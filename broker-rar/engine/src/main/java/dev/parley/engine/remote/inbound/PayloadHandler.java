package dev.parley.engine.remote.inbound;

import dev.parley.DialogError;
import dev.parley.MessageKind;
import dev.parley.Validation;
import dev.parley.engine.admission.Admission;
import dev.parley.engine.admission.FarErrors;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.link.PeerText;
import dev.parley.engine.message.CharsetMigration;
import dev.parley.engine.message.SystemMessages;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.Removal;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.model.Volume;
import dev.parley.engine.remote.endpoint.RemoteEndpoint;
import dev.parley.engine.remote.endpoint.RemoteState;
import dev.parley.engine.remote.endpoint.TransportTransaction;
import dev.parley.engine.remote.security.BlockedException;
import dev.parley.engine.remote.wire.DialogCipher;
import dev.parley.engine.remote.wire.Digest;
import dev.parley.engine.remote.wire.Extension;
import dev.parley.engine.remote.wire.Fragment;
import dev.parley.engine.remote.wire.Payload;
import dev.parley.engine.remote.wire.Position;
import dev.parley.engine.remote.wire.RoutingHeader;
import dev.parley.engine.store.Budget;
import dev.parley.engine.trace.TraceContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies one decrypted payload to its dialog. */
final class PayloadHandler {
    private static final Logger LOG = LoggerFactory.getLogger(PayloadHandler.class);

    private final InboundChecks checks;
    private final TransportTransaction transaction;
    private final Reassembly reassembly;
    private final RemoteEndpoint remote;
    private final RemoteState state;
    private final @Nullable DialogCipher cipher;
    private final Catalog catalog;
    private final long now;
    private @Nullable String whyFull;
    private @Nullable Boolean endDialogWaits;

    PayloadHandler(
            InboundChecks checks,
            TransportTransaction transaction,
            Reassembly reassembly,
            RemoteEndpoint remote,
            @Nullable DialogCipher cipher) {
        this.checks = checks;
        this.transaction = transaction;
        this.reassembly = reassembly;
        this.remote = remote;
        this.cipher = cipher;
        state = remote.state();
        catalog = transaction.catalog();
        now = transaction.now();
    }

    /** Returns the answer, which may be sent only after the transaction has committed. */
    Optional<Payload> take(RoutingHeader routing, Payload payload) {
        boolean wasOver = remote.isOver();
        if (!wasOver) {
            pin(routing, payload);
            applyReceipt(payload);
            try {
                if (!state.farClosed) {
                    read(payload);
                }
                state.settled |= payload.purpose() == Payload.Purpose.GONE;
            } finally {
                transaction.settle(remote);
            }
        } else if (remote.awaitsConfirmation() && payload.opening() == null) {
            remote.scheduleTombstoneExpiry(now, transaction.settings());
        }
        boolean finished = remote.isOver() && !wasOver && remote.isAtInitiator();
        return payload.wantsAnswer() || (finished && payload.purpose() == Payload.Purpose.RECEIPT)
                ? Optional.of(answer(payload))
                : Optional.empty();
    }

    /** Why the rest of the payload was not accepted. The messages before that point are still acknowledged. */
    Optional<String> heldUp() {
        return Optional.ofNullable(whyFull);
    }

    /** Fails the dialog for something that the far side has sent. */
    void refuse(DialogError error) {
        if (state.refusal != null || !remote.isSending()) {
            return;
        }
        LOG.warn(
                "The dialog from '{}' to '{}' (conversation {}) fails with error {}: {}",
                PeerText.oneLine(state.farService),
                PeerText.oneLine(remote.terms().farService()),
                remote.terms().conversation(),
                error.code(),
                PeerText.oneLine(error.description()));
        tellApplication(error.equals(FarErrors.OUT_OF_STEP) ? error : Admission.forReceiver(error), false, "");
        state.refusal = error;
        remote.retryAt(now + transaction.settings().retryDelay());
    }

    // Pins the dialog to the broker that answered. A target stores nothing for the first fragments of a dialog, so a
    // receipt for those alone does not count.
    private void pin(RoutingHeader routing, Payload payload) {
        if (!state.opened
                && (payload.receipt().stored().sequence() > 0
                        || payload.receipt().closed()
                        || payload.error() != null)) {
            state.opened = true;
            state.farBroker = routing.fromBroker().toString();
        }
    }

    private void applyReceipt(Payload payload) {
        Payload.Receipt receipt = payload.receipt();
        if (receipt.acknowledged() > remote.stored()) {
            refuse(FarErrors.OUT_OF_STEP);
        } else if (receipt.stored().sequence() >= remote.acknowledged().sequence()) {
            SentHistory.upTo(receipt.stored().sequence(), remote, cipher)
                    .filter(sent -> agrees(sent, payload))
                    .ifPresentOrElse(sent -> acknowledge(payload, sent), () -> refuse(FarErrors.OUT_OF_STEP));
        }
        if (receipt.closed() && !state.settled) {
            state.settled = true;
            state.clearStatus();
        }
    }

    /**
     * Whether the receipt matches what this store has sent. It does not if the far broker got its messages, or its
     * close, from another copy of this store.
     */
    private boolean agrees(SentHistory sent, Payload payload) {
        Digest stored = payload.extension().stored();
        boolean agreesOnClose = payload.receipt().closed()
                ? sent.endsDialog() || !remote.isSending() || remote.error().isPresent()
                : !sent.endsDialog();
        return agreesOnClose && (stored == null || stored.equals(sent.digest()));
    }

    private void acknowledge(Payload payload, SentHistory sent) {
        Position known = remote.acknowledged();
        Position told = payload.receipt().stored();
        // The offset counts only in an answer, as only that comes from the node which has the fragments in memory.
        boolean fragmentsMoved = payload.purpose() == Payload.Purpose.RECEIPT && !told.equals(known);
        if (told.sequence() > known.sequence() || fragmentsMoved) {
            remote.acknowledge(told, sent.digest());
            transaction.wakeTransmitter();
        }
        state.receiptIsFinal |= payload.extension().receiptIsFinal();
        state.closeAcknowledged |= payload.receipt().closed();
    }

    private void read(Payload payload) {
        if (payload.purpose() == Payload.Purpose.MESSAGES) {
            Extension extension = payload.extension();
            for (int i = 0; i < payload.fragments().size(); i++) {
                read(payload.fragments().get(i), extension.before(i), extension.after(i));
            }
        } else if (payload.error() != null) {
            if (remote.own() == null && remote.isAtInitiator() && payload.purpose() == Payload.Purpose.ERROR) {
                LOG.warn(
                        "Dialog {} to '{}' has already been ended here, so nobody receives its error {}: {}",
                        remote.terms().farHandle(),
                        state.farService,
                        payload.error().code(),
                        PeerText.oneLine(payload.error().description()));
            }
            tellApplication(
                    payload.error(),
                    payload.extension().errorByOperator(),
                    payload.extension().errorTrace());
            state.farClosed = true;
            state.farError = payload.error();
        }
    }

    /** {@code before} and {@code after} are the sender's digests without and with the fragment's message. */
    private void read(Fragment fragment, @Nullable Digest before, @Nullable Digest after) {
        if (fragment.at().sequence() != remote.stored() || state.farClosed) {
            return;
        }
        if (before != null && state.storedDigest != null && !before.equals(state.storedDigest)) {
            refuse(FarErrors.OUT_OF_STEP);
            return;
        }
        if (!isWanted() || (fragment.type() == null && remote.own() == null)) {
            decline(fragment, after);
            return;
        }
        Admission.obstacle(catalog, state.ownService).ifPresent(reason -> {
            throw new BlockedException(reason);
        });
        Optional<DialogError> refusal = checks.before(catalog, remote.terms(), fragment);
        refusal.ifPresent(this::refuse);
        if (refusal.isEmpty() && (fragment.type() == null || hasRoomFor(fragment))) {
            reassembly.add(remote, cipher, fragment, after, now).ifPresent(content -> store(fragment, content, after));
        }
    }

    /**
     * Handles a fragment that the local side cannot take. A message that is left unacknowledged is set aside by its
     * sender, when that learns of the close.
     */
    private void decline(Fragment fragment, @Nullable Digest digest) {
        String type = fragment.type();
        if (type == null && state.refusal == null) {
            taken(fragment, digest);
        } else if (type != null && endDialogWaits()) {
            // Acknowledged and destroyed. Two sides that have both ended would otherwise each wait for the other to
            // take its messages.
            Message.Label label = new Message.Label(MessageKind.APPLICATION, type, Validation.NONE);
            transaction
                    .removals()
                    .destroy(new Message(fragment.at().sequence(), label, Content.EMPTY, now), Removal.ENDED);
            taken(fragment, digest);
        }
    }

    /** Whether the application has ended this side, and its EndDialog is behind unacknowledged messages. */
    private boolean endDialogWaits() {
        if (endDialogWaits == null) {
            endDialogWaits = remote.own() == null
                    && remote.isSending()
                    && remote.error().isEmpty()
                    && remote.unsent(remote.acknowledged().sequence(), Budget.ofSmallBodies(1)).stream()
                            .anyMatch(next -> next.kind() == MessageKind.APPLICATION);
        }
        return endDialogWaits;
    }

    private boolean hasRoomFor(Fragment fragment) {
        Queue queue = catalog.queueOf(state.ownService);
        transaction
                .quotas()
                .refusal(catalog, queue, new Volume(1, fragment.size()))
                .ifPresent(why -> whyFull = why);
        return whyFull == null;
    }

    private void store(Fragment fragment, Content content, @Nullable Digest digest) {
        long sequence = fragment.at().sequence();
        Message message = fragment.type() == null
                ? SystemMessages.endDialog(sequence, now).with(new Content(new byte[0], content.envelope()))
                : new Message(
                        sequence,
                        SystemMessages.label(
                                MessageKind.APPLICATION,
                                catalog.messageTypes().find(fragment.type()).orElseThrow()),
                        CharsetMigration.stamp(content),
                        now);
        Optional<DialogError> refusal = checks.after(catalog, remote.terms(), content, message);
        refusal.ifPresent(this::refuse);
        if (refusal.isEmpty()) {
            if (remote.own() == null) {
                transaction.addOwn(
                        remote,
                        Admission.target(
                                catalog,
                                remote.terms(),
                                state.farService,
                                transaction.newId(),
                                catalog.reviews().forDialogs()));
            }
            transaction.deliver(remote, message);
            if (message.kind() == MessageKind.APPLICATION) {
                transaction.quotas().add(catalog.queueOf(state.ownService), Volume.of(message.content()));
            }
            taken(fragment, digest);
        }
    }

    private void taken(Fragment fragment, @Nullable Digest digest) {
        remote.storedOneMore(digest);
        state.farClosed = fragment.type() == null;
    }

    /** Whether a local side exists, or can be created, to take arriving messages. */
    private boolean isWanted() {
        StoredDialog.Peer own = remote.own();
        return state.refusal == null && !state.settled && (own != null ? !own.ended() : remote.isProvisional());
    }

    // Queues an Error for the local side. It gets only one, and already has it after a refusal, a local failure or the
    // end of the lifetime.
    private void tellApplication(DialogError error, boolean byOperator, String trace) {
        if (state.refusal == null && !remote.hasExpired(now)) {
            transaction.deliver(
                    remote,
                    SystemMessages.withHeaders(
                            SystemMessages.error(Message.FAR_ERROR, error, byOperator, now),
                            trace.isEmpty() ? Map.of() : Map.of(TraceContext.PARENT, trace)));
        }
    }

    private Payload answer(Payload payload) {
        Payload.Receipt receipt = new Payload.Receipt(
                reassembly.reached(remote, cipher),
                state.farClosed,
                remote.acknowledged().sequence());
        Extension extension = remote.extension(List.of(), false);
        if (remote.isOver()) {
            DialogError why = remote.hasExpired(now) ? FarErrors.EXPIRED : FarErrors.GONE;
            return new Payload(Payload.Purpose.GONE, receipt, null, List.of(), why, extension);
        }
        // The answer carries a refusal, so the sender gets it even if no route leads back. Messages are answered with
        // it even after it was acknowledged, as another copy of the sender's store may have done that.
        DialogError refusal =
                remote.isSending() || payload.purpose() == Payload.Purpose.MESSAGES ? state.refusal : null;
        return new Payload(
                refusal == null ? Payload.Purpose.RECEIPT : Payload.Purpose.ERROR,
                receipt,
                null,
                List.of(),
                refusal,
                extension);
    }
}
