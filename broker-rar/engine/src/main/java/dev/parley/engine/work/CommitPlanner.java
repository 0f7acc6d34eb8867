package dev.parley.engine.work;

import static java.util.Objects.requireNonNull;

import dev.parley.DialogError;
import dev.parley.MessageKind;
import dev.parley.admin.SetAsideReason;
import dev.parley.engine.admission.Admission;
import dev.parley.engine.admission.FarErrors;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Router;
import dev.parley.engine.dialog.CatalogReconciler;
import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.dialog.HeldPlainMessage;
import dev.parley.engine.dialog.Outbox;
import dev.parley.engine.dialog.TransmissionStatus;
import dev.parley.engine.message.BodyValidation;
import dev.parley.engine.message.Delays;
import dev.parley.engine.message.SystemMessages;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Removal;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.remote.endpoint.RemoteEndpoint;
import dev.parley.engine.removal.Addressee;
import dev.parley.engine.removal.Removals;
import dev.parley.engine.removal.SetAsideCause;
import dev.parley.engine.request.Ending;
import dev.parley.engine.store.Changes;
import dev.parley.engine.table.CloseMarkerRow;
import dev.parley.engine.table.RowChange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns a transaction's buffer into the changes of its commit, and delivers its outboxes to the far endpoints.
 *
 * <p>Nothing here can refuse the commit. A message that cannot go yet stays in the transmission queue, and one that the
 * far side refuses fails its dialog.
 */
public final class CommitPlanner {

    private static final Logger LOG = LoggerFactory.getLogger(CommitPlanner.class);

    private final UnitOfWork unit;
    private final BodyValidation validation;
    private final long now;
    private Catalog catalog;
    private final Changes changes = new Changes();
    private final Removals removals;
    private final Set<Integer> reached = new HashSet<>();

    /**
     * The far endpoints that get an Error in this commit. Each can store only one, and a DROP can follow an END WITH
     * ERROR.
     */
    private final Set<UUID> toldOfError = new HashSet<>();

    /** The endpoints whose queues get an application message. */
    private final Set<UUID> addressed = new HashSet<>();

    /** The far endpoints that this commit creates, by the handle of their initiators. */
    private final Map<UUID, StoredDialog.Peer> newPeers = new HashMap<>();

    public CommitPlanner(UnitOfWork unit, BodyValidation validation) {
        this.validation = validation;

        this.unit = unit;
        now = unit.now();
        removals = unit.newRemovals(changes);
        catalog = unit.catalog();
    }

    /** Turns the buffer into changes for the store. */
    public Changes collect() {
        unit.holders().overdue().catchUp(unit);
        unit.removals().forEach(removal -> removal.accept(removals));
        List<HeldDialog> dialogs = new ArrayList<>();
        for (HeldDialog dialog : unit.dialogs()) {
            StoredDialog stored = dialog.stored();
            if (stored != null && RemoteEndpoint.is(stored)) {
                // A remote endpoint is held as a dialog only for WITH CLEANUP of a local side that is already deleted.
                RemoteEndpoint.cleanUp(unit.store(), stored, dialog.removal(), catalog, removals, changes);
                continue;
            }
            CatalogReconciler.apply(catalog, dialog, now);
            if (dialog instanceof HeldPlainMessage plain) {
                if (plain.writeTo(changes, removals, catalog)) {
                    reached.add(plain.terms().service());
                }
                continue;
            }
            dialogs.add(dialog);
            deliverOutbox(dialog);
            deliverEnding(dialog);
            dialog.outbox().dateByDelays(unit.store(), dialog.isDelayed());
        }
        DialogCloser closer = new DialogCloser(unit, removals);
        for (HeldDialog dialog : dialogs) {
            UUID handle = dialog.terms().handle();
            closer.settle(dialog, addressed.contains(handle) || newPeers.containsKey(handle));
            tellTransport(dialog);
            if (dialog.ending() != null) {
                removals.dialogLeft(dialog.group());
            }
            if (dialog.inbox().hasNotices()) {
                reached.add(dialog.terms().service());
            }
            dialog.writeTo(
                    changes, removals, catalog.queueOf(dialog.terms().service()).retention());
        }
        reached.addAll(unit.posts().writeTo(changes, removals, unit));
        reached.addAll(removals.reached());
        unit.rows().writeTo(changes);
        unit.requests().writeTo(changes);
        changes.shown()
                .forEach(group -> Optional.ofNullable(
                                requireNonNull(unit.groups().get(group)).service())
                        .ifPresent(reached::add));
        return changes;
    }

    /** The services that get messages from the collected changes. */
    public Set<Integer> reached() {
        return reached;
    }

    private void deliverEnding(HeldDialog dialog) {
        Outbox outbox = dialog.outbox();
        if (dialog.ending() instanceof Ending.WithError failed) {
            if (dialog.setAsideCause() == null) {
                outbox.discard(dialog.removal());
            }
            // An Error or EndDialog is never a dialog's first message, as there would be no far side to tell.
            if (hasFarSide(dialog)) {
                boolean byOperator = !Ending.isBrokersOwn(failed.error())
                        && (dialog.setAsideCause() != null || dialog.removal() == Removal.OPERATOR);
                outbox.add(SystemMessages.withHeaders(
                        SystemMessages.error(outbox.nextSend(), failed.error(), byOperator, now), dialog.endHeaders()));
            }
        } else if (dialog.ending() instanceof Ending.Plain && hasFarSide(dialog)) {
            outbox.add(
                    SystemMessages.withHeaders(SystemMessages.endDialog(outbox.nextSend(), now), dialog.endHeaders()));
        }
        deliverOutbox(dialog);
        if (dialog.ending() == null
                && dialog.isEnded()
                && !dialog.isClosed()
                && dialog.hasFailed()
                && !outbox.isEmpty()) {
            LOG.warn(
                    "Dialog {} to '{}' was ended with messages undelivered, and then failed or lost its far side. Up to {} are set aside.",
                    dialog.terms().handle(),
                    dialog.terms().farService(),
                    outbox.nextSend() - outbox.nextDelivery());
        }
    }

    private static boolean hasFarSide(HeldDialog dialog) {
        return !dialog.terms().initiator() || dialog.outbox().nextSend() > 0;
    }

    private void deliverOutbox(HeldDialog dialog) {
        Message message = dialog.outbox().due();
        while (message != null && dialog.isFlowing() && deliver(dialog, message)) {
            dialog.outbox().advance();
            message = dialog.outbox().due();
        }
    }

    /** Returns whether the message has left the outbox: delivered, or discarded by the far side. */
    private boolean deliver(HeldDialog dialog, Message message) {
        ConversationEndpoint.Terms terms = dialog.terms();
        StoredDialog.Peer peer = peerOf(dialog);
        if (peer == null && (message.sequence() > 0 || !terms.initiator())) {
            dialog.fail(FarErrors.GONE, now);
            return false;
        }
        if (peer != null && peer.ended()) {
            removals.destroy(message, Removal.ENDED);
            return true;
        }
        long notBefore = Delays.notBefore(message);
        if (notBefore > now) {
            dialog.delayUntil(notBefore);
            return false;
        }
        Router router = unit.router(catalog);
        if (TransmissionStatus.find(router, terms, peer).isPresent()) {
            dialog.blockedBy(catalog.version());
            return false;
        }
        if (peer == null && router.to(terms) instanceof Router.Via) {
            RemoteEndpoint.addFor(terms, catalog, dialog.reviewedFor(), changes);
            peer = added(terms, Catalog.REMOTE_SERVICE_ID);
        }
        if (RemoteEndpoint.is(peer) || ((peer != null || isAccepted(dialog)) && isValid(dialog, message, peer))) {
            enqueue(terms, peer != null ? peer : createTarget(dialog), message);
        } else if (message.kind() == MessageKind.APPLICATION) {
            setAsideRefused(dialog, message);
        }
        return true;
    }

    private void setAsideRefused(HeldDialog dialog, Message message) {
        ConversationEndpoint.Terms terms = dialog.terms();
        String why = SetAsideCause.describe(requireNonNull(dialog.failure()));
        removals.setAside(
                message,
                Addressee.farSideOf(terms, catalog),
                SetAsideCause.of(SetAsideReason.UNDELIVERED, why, catalog, terms.service()));
    }

    /** Tells the transport that a remote dialog has failed here, and that its local side is being deleted. */
    private void tellTransport(HeldDialog dialog) {
        StoredDialog.Peer peer = peerOf(dialog);
        if (peer == null || !RemoteEndpoint.is(peer)) {
            return;
        }
        Optional.ofNullable(dialog.failure())
                .flatMap(CatalogReconciler::forFarSide)
                .ifPresent(error -> enqueue(dialog.terms(), peer, SystemMessages.error(0, error, now)));
        if (dialog.isFinished()) {
            boolean cleanup = dialog.ending() instanceof Ending.WithCleanup;
            Removal removal = discardsUnacknowledged(dialog) ? dialog.removal() : null;
            changes.rows()
                    .add(RowChange.put(new CloseMarkerRow(
                            dialog.terms().farHandle(),
                            cleanup ? CloseMarkerRow.Kind.CLEANUP : CloseMarkerRow.Kind.END,
                            removal)));
        }
    }

    /**
     * Whether the end destroys the messages that the far broker has not acknowledged. An END WITH ERROR after the far
     * side's close or a failure does not.
     */
    private static boolean discardsUnacknowledged(HeldDialog dialog) {
        boolean cancels = dialog.ending() instanceof Ending.WithError && dialog.isFlowing();
        return dialog.setAsideCause() == null
                && (cancels || dialog.ending() instanceof Ending.WithCleanup || dialog.removal() == Removal.DROPPED);
    }

    private StoredDialog.@Nullable Peer peerOf(HeldDialog dialog) {
        StoredDialog stored = dialog.stored();
        return stored != null && stored.peer() != null
                ? stored.peer()
                : newPeers.get(dialog.terms().handle());
    }

    private boolean isAccepted(HeldDialog dialog) {
        ConversationEndpoint.Terms terms = dialog.terms();
        Function<Catalog, Optional<DialogError>> refusal = known -> Admission.refusal(
                known,
                terms.farService(),
                known.contracts().get(terms.contract()).name(),
                known.access().ownerOf(known.services().get(terms.service())),
                false);
        if (refusal.apply(catalog).isEmpty()) {
            return true;
        }
        catalog = unit.catalog(known -> refusal.apply(known).isEmpty());
        Optional<DialogError> error = refusal.apply(catalog);
        error.ifPresent(found -> refuse(dialog, found));
        return error.isEmpty();
    }

    private boolean isValid(HeldDialog dialog, Message message, StoredDialog.@Nullable Peer peer) {
        Optional<DialogError> rejection = Admission.rejection(validation, catalog, dialog.terms(), message);
        rejection.ifPresent(error -> {
            refuse(dialog, error);
            if (peer != null) {
                enqueue(dialog.terms(), peer, SystemMessages.error(0, Admission.forReceiver(error), now));
            }
        });
        return rejection.isEmpty();
    }

    // Logged, because a sender that has already ended the dialog never gets the Error.
    private void refuse(HeldDialog dialog, DialogError error) {
        LOG.warn("Dialog {} fails with error {}: {}", dialog.terms().handle(), error.code(), error.description());
        dialog.fail(error, now);
    }

    private StoredDialog.Peer createTarget(HeldDialog dialog) {
        ConversationEndpoint.Terms initiator = dialog.terms();
        ConversationEndpoint target = Admission.target(
                catalog, initiator, catalog.nameOf(initiator.service()), unit.newId(), dialog.reviewedFor());
        changes.added().add(target);
        return added(initiator, target.terms().service());
    }

    private StoredDialog.Peer added(ConversationEndpoint.Terms initiator, int service) {
        StoredDialog.Peer peer = new StoredDialog.Peer(service, false);
        newPeers.put(initiator.handle(), peer);
        return peer;
    }

    private void enqueue(ConversationEndpoint.Terms sender, StoredDialog.Peer peer, Message message) {
        if (message.kind() == MessageKind.ERROR && !toldOfError.add(sender.farHandle())) {
            return;
        }
        long sequence = message.kind() == MessageKind.ERROR ? Message.FAR_ERROR : message.sequence();
        Message.Label label = catalog.messageTypes()
                .find(message.label().type())
                .map(type -> SystemMessages.label(message.kind(), type))
                .orElse(message.label());
        Message arrived = new Message(sequence, label, Delays.released(message.content()), now);
        changes.put().add(new Changes.Put(MessageBox.QUEUE, sender.farHandle(), arrived));
        if (message.kind() == MessageKind.APPLICATION) {
            addressed.add(sender.farHandle());
        }
        reached.add(peer.service());
    }
}
