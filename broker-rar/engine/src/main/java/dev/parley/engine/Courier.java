package dev.parley.engine;

import static java.util.Objects.requireNonNull;

import dev.parley.DialogError;
import dev.parley.MessageKind;
import dev.parley.Validation;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.MessageType;
import dev.parley.engine.store.Box;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.Content;
import dev.parley.engine.store.Endpoint;
import dev.parley.engine.store.Message;
import dev.parley.engine.store.StoredDialog;
import dev.parley.engine.xml.BodyValidation;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes one transaction's outboxes to the far endpoints as it commits: the rules of arrival.
 *
 * <p>Nothing here can refuse the commit. A message that cannot go yet stays in the transmission queue, and one that the
 * far side refuses fails its dialog.
 */
final class Courier {

    private static final Logger LOG = LoggerFactory.getLogger(Courier.class);
    private static final int CONTRACT_NOT_ACCEPTED = -8408;
    private static final int FAR_ENDPOINT_GONE = -8462;
    private static final int NO_SUCH_SERVICE = -8490;
    private static final int REJECTED_HERE = -9616;

    private final Engine engine;
    private final Holdings holdings;
    private final long now;
    private Catalog catalog;
    private final Changes changes = new Changes();
    private final Set<Integer> reached = new HashSet<>();

    /** The far endpoints that get an Error. There is room for one, and a DROP can follow an END WITH ERROR. */
    private final Set<UUID> toldOfError = new HashSet<>();

    /** The far endpoints that this commit creates, by the handle of their initiators. */
    private final Map<UUID, StoredDialog.Peer> newPeers = new HashMap<>();

    Courier(Engine engine, Holdings holdings) {
        this.engine = engine;
        this.holdings = holdings;
        now = engine.now();
        catalog = engine.catalogs().current();
    }

    /** Turns the buffer into changes for the store. */
    Changes collect() {
        for (HeldDialog dialog : holdings.dialogs()) {
            Review.apply(catalog, dialog, now);
            deliverOutbox(dialog);
            deliverEnding(dialog);
            if (dialog.inbox().hasNotices()) {
                reached.add(dialog.terms().service());
            }
            dialog.writeTo(changes, catalog.queueOf(dialog.terms().service()).retention());
        }
        reached.addAll(holdings.posts().writeTo(changes, engine));
        holdings.notes().writeTo(changes);
        changes.shown()
                .forEach(group -> Optional.ofNullable(
                                requireNonNull(holdings.groups().get(group)).service())
                        .ifPresent(reached::add));
        return changes;
    }

    /** The services that get messages from the collected changes. */
    Set<Integer> reached() {
        return reached;
    }

    private void deliverEnding(HeldDialog dialog) {
        Outbox outbox = dialog.outbox();
        if (dialog.ending() instanceof Ending.WithError failed) {
            outbox.discard();
            // Neither Error nor EndDialog is ever a dialog's first message: there is nobody to tell.
            if (hasFarSide(dialog)) {
                outbox.add(SystemMessages.error(outbox.nextSend(), failed.error(), now));
            }
        } else if (dialog.ending() instanceof Ending.Plain && hasFarSide(dialog)) {
            outbox.add(SystemMessages.endDialog(outbox.nextSend(), now));
        }
        deliverOutbox(dialog);
        if (dialog.ending() == null && dialog.isFinished() && !outbox.isEmpty()) {
            LOG.warn(
                    "Dialog {} to '{}' was ended with messages undelivered, and then expired or lost its far side. {} discarded.",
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
        Endpoint.Terms terms = dialog.terms();
        StoredDialog.Peer peer = peerOf(dialog);
        if (peer == null && (message.sequence() > 0 || !terms.initiator())) {
            dialog.fail(new DialogError(FAR_ENDPOINT_GONE, "The far side of the dialog no longer exists."), now);
            return false;
        }
        if (peer != null && peer.ended()) {
            return true;
        }
        if (Obstacles.find(catalog, engine.instance(catalog), terms, peer).isPresent()) {
            dialog.blockedBy(catalog.version());
            return false;
        }
        if ((peer != null || isAccepted(dialog)) && isValid(dialog, message, peer)) {
            enqueue(terms, peer != null ? peer : createTarget(dialog), message);
        }
        return true;
    }

    private StoredDialog.@Nullable Peer peerOf(HeldDialog dialog) {
        StoredDialog stored = dialog.stored();
        return stored != null && stored.peer() != null
                ? stored.peer()
                : newPeers.get(dialog.terms().handle());
    }

    private boolean isAccepted(HeldDialog dialog) {
        Endpoint.Terms terms = dialog.terms();
        Predicate<Catalog> accepts = known -> known.services()
                .find(terms.farService())
                .filter(target -> target.contracts().contains(terms.contract()))
                .isPresent();
        if (!accepts.test(catalog)) {
            catalog = holdings.catalog(accepts);
        }
        if (accepts.test(catalog)) {
            return true;
        }
        if (catalog.services().find(terms.farService()).isEmpty()) {
            refuse(
                    dialog,
                    NO_SUCH_SERVICE,
                    "The broker that the dialog names has no service '%s'.%s"
                            .formatted(terms.farService(), catalog.services().caseHint(terms.farService())));
        } else {
            refuse(
                    dialog,
                    CONTRACT_NOT_ACCEPTED,
                    "The target service '%s' does not accept contract '%s'. List it in the service's definition."
                            .formatted(
                                    terms.farService(),
                                    catalog.contracts().get(terms.contract()).name()));
        }
        return false;
    }

    private boolean isValid(HeldDialog dialog, Message message, StoredDialog.@Nullable Peer peer) {
        MessageType type = catalog.messageTypes().find(message.label().type()).orElse(null);
        if (message.kind() != MessageKind.APPLICATION || type == null || type.validation() == Validation.NONE) {
            return true;
        }
        Content content = message.content();
        Optional<BodyValidation.Rejection> rejection = engine.validation()
                .check(catalog, type, content.body(), Envelope.of(content).text());
        if (rejection.isEmpty()) {
            return true;
        }
        Endpoint.Terms terms = dialog.terms();
        String description = "A message of type '%s' failed validation: %s (conversation %s, %s, sequence number %d)"
                .formatted(
                        type.name(),
                        rejection.get().complaint(),
                        terms.conversation(),
                        terms.initiator() ? "from the initiator" : "from the target",
                        message.sequence());
        refuse(dialog, -rejection.get().errorNumber(), description);
        if (peer != null) {
            enqueue(terms, peer, SystemMessages.error(0, new DialogError(REJECTED_HERE, description), now));
        }
        return false;
    }

    // Logged, because a sender that has already ended the dialog never gets the Error.
    private void refuse(HeldDialog dialog, int code, String description) {
        LOG.warn("Dialog {} fails with error {}: {}", dialog.terms().handle(), code, description);
        dialog.fail(new DialogError(code, description), now);
    }

    private StoredDialog.Peer createTarget(HeldDialog dialog) {
        Endpoint.Terms initiator = dialog.terms();
        int service =
                catalog.services().find(initiator.farService()).orElseThrow().id();
        String from = catalog.services().get(initiator.service()).name();
        Endpoint.Terms terms = new Endpoint.Terms(
                initiator.farHandle(),
                initiator.handle(),
                initiator.conversation(),
                false,
                service,
                from,
                null,
                initiator.contract(),
                catalog.priorityOf(initiator.contract(), service, from),
                initiator.expiresAt());
        changes.added().add(HeldDialog.newEndpoint(terms, engine.newId(), dialog.reviewedFor()));
        StoredDialog.Peer peer = new StoredDialog.Peer(service, false);
        newPeers.put(initiator.handle(), peer);
        return peer;
    }

    private void enqueue(Endpoint.Terms sender, StoredDialog.Peer peer, Message message) {
        if (message.kind() == MessageKind.ERROR && !toldOfError.add(sender.farHandle())) {
            return;
        }
        long sequence = message.kind() == MessageKind.ERROR ? Message.FAR_ERROR : message.sequence();
        Message.Label label = catalog.messageTypes()
                .find(message.label().type())
                .map(type -> SystemMessages.label(message.kind(), type))
                .orElse(message.label());
        Message arrived = new Message(sequence, label, message.content(), now);
        changes.put().add(new Changes.Put(Box.QUEUE, sender.farHandle(), arrived));
        reached.add(peer.service());
    }
}
