package dev.parley.engine.remote;

import dev.parley.DialogError;
import dev.parley.MessageKind;
import dev.parley.Validation;
import dev.parley.engine.Admission;
import dev.parley.engine.CharsetMigration;
import dev.parley.engine.Engine;
import dev.parley.engine.Quotas;
import dev.parley.engine.SystemMessages;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Queue;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Content;
import dev.parley.engine.store.Message;
import dev.parley.engine.store.Removal;
import dev.parley.engine.store.StoredDialog;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies one letter, whose seal has been checked, to its dialog. */
final class Reception {
    private static final Logger LOG = LoggerFactory.getLogger(Reception.class);

    private final Engine engine;
    private final Ledger ledger;
    private final Reassembly reassembly;
    private final StandIn standIn;
    private final LinkState state;
    private final @Nullable Seal seal;
    private final Catalog catalog;
    private final long now;
    private @Nullable Queue full;
    private @Nullable Boolean endDialogWaits;

    Reception(Engine engine, Ledger ledger, Reassembly reassembly, StandIn standIn, @Nullable Seal seal) {
        this.engine = engine;
        this.ledger = ledger;
        this.reassembly = reassembly;
        this.standIn = standIn;
        this.seal = seal;
        state = standIn.state();
        catalog = engine.catalogs().current();
        now = engine.now();
    }

    /** Returns the answer, which may go once the ledger is committed. */
    Optional<Letter> take(Label label, Letter letter) {
        boolean wasOver = standIn.isOver();
        if (!wasOver) {
            pin(label, letter);
            note(letter);
            try {
                if (!state.farClosed) {
                    read(letter);
                }
                state.settled |= letter.purpose() == Letter.Purpose.GONE;
            } finally {
                ledger.settle(standIn);
            }
        } else if (standIn.awaitsConfirmation() && letter.opening() == null) {
            standIn.bury(now, engine.limits().pace());
        }
        boolean finished = standIn.isOver() && !wasOver && standIn.isAtInitiator();
        return letter.wantsAnswer() || (finished && letter.purpose() == Letter.Purpose.RECEIPT)
                ? Optional.of(answer(letter))
                : Optional.empty();
    }

    /** Why the rest of the letter was not taken, though what came before it is acknowledged. */
    Optional<String> heldUp() {
        return Optional.ofNullable(full).map(Quotas::whyFull);
    }

    /** Fails the dialog for something that the far side has sent. */
    void refuse(DialogError error) {
        if (state.refusal != null || !standIn.isSending()) {
            return;
        }
        LOG.warn(
                "The dialog from '{}' to '{}' (conversation {}) fails with error {}: {}",
                Parcel.oneLine(state.farService),
                Parcel.oneLine(standIn.terms().farService()),
                standIn.terms().conversation(),
                error.code(),
                Parcel.oneLine(error.description()));
        tellApplication(error.equals(FarErrors.OUT_OF_STEP) ? error : Admission.forReceiver(error), false);
        state.refusal = error;
        standIn.schedule(StandIn.RETRY_KEYS + now + engine.limits().pace().retryDelay());
    }

    // A target keeps nothing for the first fragments of a dialog, so a receipt for those alone does not open it.
    private void pin(Label label, Letter letter) {
        if (!state.opened
                && (letter.receipt().stored().sequence() > 0 || letter.receipt().closed() || letter.error() != null)) {
            state.opened = true;
            state.farBroker = label.fromBroker().toString();
        }
    }

    private void note(Letter letter) {
        Letter.Receipt receipt = letter.receipt();
        if (receipt.acknowledged() > standIn.stored()) {
            refuse(FarErrors.OUT_OF_STEP);
        } else if (receipt.stored().sequence() >= standIn.acknowledged().sequence()) {
            History.upTo(receipt.stored().sequence(), standIn, seal)
                    .filter(sent -> agrees(sent, letter))
                    .ifPresentOrElse(sent -> acknowledge(letter, sent), () -> refuse(FarErrors.OUT_OF_STEP));
        }
        if (receipt.closed() && !state.settled) {
            state.settled = true;
            state.clearStatus();
        }
    }

    /** It does not if the far broker has its messages, or its close, from another copy of this store. */
    private boolean agrees(History sent, Letter letter) {
        Digest stored = letter.extension().stored();
        boolean agreesOnClose = letter.receipt().closed()
                ? sent.endsDialog() || !standIn.isSending() || standIn.error().isPresent()
                : !sent.endsDialog();
        return agreesOnClose && (stored == null || stored.equals(sent.digest()));
    }

    private void acknowledge(Letter letter, History sent) {
        Position known = standIn.acknowledged();
        Position told = letter.receipt().stored();
        // Only an answer comes from the node that has the fragments.
        boolean fragmentsMoved = letter.purpose() == Letter.Purpose.RECEIPT && !told.equals(known);
        if (told.sequence() > known.sequence() || fragmentsMoved) {
            standIn.acknowledge(told, sent.digest());
            ledger.wakeTransmitter();
        }
        state.receiptIsFinal |= letter.extension().receiptIsFinal();
        state.closeAcknowledged |= letter.receipt().closed();
    }

    private void read(Letter letter) {
        if (letter.purpose() == Letter.Purpose.MESSAGES) {
            Extension extension = letter.extension();
            for (int i = 0; i < letter.pieces().size(); i++) {
                read(letter.pieces().get(i), extension.before(i), extension.after(i));
            }
        } else if (letter.error() != null) {
            if (standIn.own() == null && standIn.isAtInitiator() && letter.purpose() == Letter.Purpose.ERROR) {
                LOG.warn(
                        "Dialog {} to '{}' has already been ended here, so nobody receives its error {}: {}",
                        standIn.terms().farHandle(),
                        state.farService,
                        letter.error().code(),
                        Parcel.oneLine(letter.error().description()));
            }
            tellApplication(letter.error(), letter.extension().errorByOperator());
            state.farClosed = true;
            state.farError = letter.error();
        }
    }

    /** The digests are the sender's, without and with the piece's message. */
    private void read(Piece piece, @Nullable Digest before, @Nullable Digest after) {
        if (piece.at().sequence() != standIn.stored() || state.farClosed) {
            return;
        }
        if (before != null && state.storedDigest != null && !before.equals(state.storedDigest)) {
            refuse(FarErrors.OUT_OF_STEP);
            return;
        }
        if (!isWanted() || (piece.type() == null && standIn.own() == null)) {
            decline(piece, after);
            return;
        }
        Admission.obstacle(catalog, state.ownService).ifPresent(reason -> {
            throw new HeldUpException(reason);
        });
        Optional<DialogError> refusal = Inspection.before(catalog, engine.limits(), standIn.terms(), piece);
        refusal.ifPresent(this::refuse);
        if (refusal.isEmpty() && (piece.type() == null || hasRoom())) {
            reassembly.add(standIn, seal, piece, after, now).ifPresent(content -> store(piece, content, after));
        }
    }

    /** A message that is not stored is not acknowledged, so its sender sets it aside when it hears of the close. */
    private void decline(Piece piece, @Nullable Digest digest) {
        String type = piece.type();
        if (type == null && state.refusal == null) {
            taken(piece, digest);
        } else if (type != null && endDialogWaits()) {
            // Two sides that have both ended would otherwise each wait for the other to take its messages.
            Message.Label label = new Message.Label(MessageKind.APPLICATION, type, Validation.NONE);
            ledger.removals().destroy(new Message(piece.at().sequence(), label, Content.EMPTY, now), Removal.ENDED);
            taken(piece, digest);
        }
    }

    /** Whether the application has ended this side, and its EndDialog is behind unacknowledged messages. */
    private boolean endDialogWaits() {
        if (endDialogWaits == null) {
            endDialogWaits = standIn.own() == null
                    && standIn.isSending()
                    && standIn.error().isEmpty()
                    && standIn.unsent(standIn.acknowledged().sequence(), Budget.of(1)).stream()
                            .anyMatch(next -> next.kind() == MessageKind.APPLICATION);
        }
        return endDialogWaits;
    }

    private boolean hasRoom() {
        Queue queue = catalog.queueOf(state.ownService);
        if (!ledger.quotas().hasRoom(catalog, queue, 1, () -> 0)) {
            full = queue;
        }
        return full == null;
    }

    private void store(Piece piece, Content content, @Nullable Digest digest) {
        long sequence = piece.at().sequence();
        Message message = piece.type() == null
                ? SystemMessages.endDialog(sequence, now)
                : new Message(
                        sequence,
                        SystemMessages.label(
                                MessageKind.APPLICATION,
                                catalog.messageTypes().find(piece.type()).orElseThrow()),
                        CharsetMigration.stamp(content),
                        now);
        Optional<DialogError> refusal =
                Inspection.ofEnvelope(content).or(() -> Admission.rejection(engine, catalog, standIn.terms(), message));
        refusal.ifPresent(this::refuse);
        if (refusal.isEmpty()) {
            if (standIn.own() == null) {
                ledger.addOwn(
                        standIn,
                        Admission.target(
                                catalog, standIn.terms(), state.farService, engine.newId(), catalog.lastUpheaval()));
            }
            ledger.deliver(standIn, message);
            ledger.quotas().add(catalog.queueOf(state.ownService), piece.type() == null ? 0 : 1);
            taken(piece, digest);
        }
    }

    private void taken(Piece piece, @Nullable Digest digest) {
        standIn.storedOneMore(digest);
        state.farClosed = piece.type() == null;
    }

    /** Whether there is, or can be, an endpoint to store arrivals for. */
    private boolean isWanted() {
        StoredDialog.Peer own = standIn.own();
        return state.refusal == null && !state.settled && (own != null ? !own.ended() : standIn.isUnborn());
    }

    // After a refusal, a failure here or the lifetime, the application has its Error, and gets only one.
    private void tellApplication(DialogError error, boolean byOperator) {
        if (state.refusal == null && !standIn.hasExpired(now)) {
            ledger.deliver(standIn, SystemMessages.error(Message.FAR_ERROR, error, byOperator, now));
        }
    }

    private Letter answer(Letter letter) {
        Letter.Receipt receipt = new Letter.Receipt(
                reassembly.reached(standIn, seal),
                state.farClosed,
                standIn.acknowledged().sequence());
        Extension extension = standIn.extension(List.of(), false);
        if (standIn.isOver()) {
            DialogError why = standIn.hasExpired(now) ? FarErrors.EXPIRED : FarErrors.GONE;
            return new Letter(Letter.Purpose.GONE, receipt, null, List.of(), why, extension);
        }
        // A refusal rides on the answer, so the sender hears it even if no route leads back. Messages get it even
        // after it has been acknowledged, as that may have been by another copy of their sender.
        DialogError refusal = standIn.isSending() || letter.purpose() == Letter.Purpose.MESSAGES ? state.refusal : null;
        return new Letter(
                refusal == null ? Letter.Purpose.RECEIPT : Letter.Purpose.ERROR,
                receipt,
                null,
                List.of(),
                refusal,
                extension);
    }
}
