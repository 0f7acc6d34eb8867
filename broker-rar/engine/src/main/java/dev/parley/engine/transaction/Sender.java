package dev.parley.engine.transaction;

import dev.parley.BrokerException;
import dev.parley.MessageKind;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.dialog.BrokerErrors;
import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.message.SystemMessages;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.node.Limits;
import dev.parley.engine.request.PlainSend;
import dev.parley.engine.work.UnitOfWork;
import java.util.HashSet;
import java.util.List;
import java.util.UUID;

/** The checks of SEND. */
public final class Sender {

    private final UnitOfWork unit;
    private final int maxBodySize;

    /** The largest body that the store can read back, which no setting can raise. */
    private final int storeLimit;

    Sender(UnitOfWork unit, int maxBodySize, int storeLimit) {
        this.maxBodySize = maxBodySize;
        this.storeLimit = storeLimit;

        this.unit = unit;
    }

    /** Sends on all the dialogs or on none. */
    void send(List<UUID> handles, String typeName, Content content) {
        if (handles.isEmpty() || (handles.size() > 1 && new HashSet<>(handles).size() < handles.size())) {
            throw ArgumentChecks.invalid("A SEND needs at least one dialog, and can name each only once.");
        }
        List<HeldDialog> dialogs = handles.stream().map(unit::dialog).toList();
        dialogs.forEach(HeldDialog::requireSendable);
        MessageType type =
                unit.lookUp(Catalog::messageTypes, typeName, ErrorNumber.NO_SUCH_MESSAGE_TYPE, "message type");
        if (SystemMessages.includes(type)) {
            throw new BrokerException(
                    ErrorNumber.TYPE_NOT_IN_CONTRACT,
                    "Only the broker sends '" + type.name() + "'. Use end, endWithError or setTimer.");
        }
        Catalog catalog = unit.catalog();
        dialogs.forEach(dialog -> requireAllowed(catalog, dialog.terms(), type));
        requireWithinLimits(type, content);
        new QuotaCheck(unit, catalog).takeRoom(dialogs, content);
        dialogs.forEach(
                dialog -> dialog.send(SystemMessages.label(MessageKind.APPLICATION, type), content, unit.now()));
    }

    /**
     * Sends a plain message. Its type is DEFAULT, so a service must accept the DEFAULT contract.
     *
     * @param withinQuota false for the broker's own messages, which ignore quotas
     */
    void post(PlainSend send, Content content, boolean withinQuota) {
        unit.checkCatalog();
        Catalog catalog = unit.catalog(known -> known.acceptsPlainMessages(send.service()));
        if (!catalog.acceptsPlainMessages(send.service())) {
            throw new BrokerException(
                    ErrorNumber.CONTRACT_NOT_ACCEPTED,
                    catalog.exists(send.service())
                            ? "Service '%s' does not accept contract DEFAULT, which a message with no dialog uses. Add it to the service, or send on a dialog."
                                    .formatted(catalog.nameOf(send.service()))
                            : "The message's destination has been dropped.");
        }

        requireWithinLimits(MessageType.DEFAULT, content);
        if (withinQuota) {
            new QuotaCheck(unit, catalog).takeRoom(catalog.queueOf(send.service()), content);
        }
        unit.posts()
                .add(
                        send,
                        SystemMessages.label(MessageKind.APPLICATION, MessageType.DEFAULT),
                        content,
                        unit.now(),
                        catalog);
    }

    private static void requireAllowed(Catalog catalog, ConversationEndpoint.Terms terms, MessageType type) {
        Contract contract = catalog.contracts().get(terms.contract());
        if (!contract.allows(type, terms.initiator())) {
            throw BrokerErrors.notInContract(catalog, contract, type, terms.initiator());
        }
        Queue own = catalog.queueOf(terms.service());
        if (own.retention() && !own.enabled()) {
            throw new BrokerException(
                    ErrorNumber.RETAINING_QUEUE_DISABLED,
                    "Queue %s retains what its services send, and is disabled. Resume it with %s."
                            .formatted(own.name(), own.enablingStatement()));
        }
    }

    private void requireWithinLimits(MessageType type, Content content) {
        if (content.body().length > maxBodySize) {
            throw BrokerErrors.bodyTooBig(type, content.body().length, maxBodySize, storeLimit);
        }
        if (content.envelope().length > Limits.MAX_ENVELOPE_SIZE) {
            throw BrokerErrors.headersTooBig(type, content.envelope().length);
        }
    }
}
