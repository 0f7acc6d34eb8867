package dev.parley.engine.transaction;

import dev.parley.BrokerException;
import dev.parley.MessageKind;
import dev.parley.Validation;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.dialog.BrokerErrors;
import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.message.BodyValidation;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.message.SystemMessages;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.request.PlainSend;
import dev.parley.engine.work.UnitOfWork;
import java.util.HashSet;
import java.util.List;
import java.util.UUID;

/** The checks of SEND. */
public final class Sender {

    private final UnitOfWork unit;
    private final BodyValidation validation;
    private final int maxBodySize;

    /** The largest body that the store can read back, which no setting can raise. */
    private final int storeLimit;

    Sender(UnitOfWork unit, BodyValidation validation, int maxBodySize, int storeLimit) {
        this.validation = validation;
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
        MessageType type = sendableType(dialogs, typeName);
        Catalog catalog = unit.catalog();
        dialogs.forEach(
                dialog -> requireRetention(catalog.queueOf(dialog.terms().service())));
        requireWithinLimits(type, content);
        new QuotaCheck(unit, catalog).takeRoom(dialogs, content);
        dialogs.forEach(dialog -> dialog.send(labelOf(type), content, unit.now()));
    }

    /** Sends a message that is committed already, and that no limit or quota may therefore refuse. */
    void sendCommitted(HeldDialog dialog, String typeName, Content content) {
        dialog.send(labelOf(sendableType(List.of(dialog), typeName)), content, unit.now());
    }

    /** The checks that a plain message is exempt from. */
    enum Exemption {
        NONE,
        QUOTA,
        QUOTA_AND_LIMITS
    }

    /** Sends a plain message. It has no dialog that could fail, so its body is validated here. */
    void post(PlainSend send, String typeName, Content content, Exemption exemption) {
        unit.checkCatalog();
        MessageType type = typeName.equals(MessageType.DEFAULT.name()) ? MessageType.DEFAULT : typeNamed(typeName);
        Catalog catalog = unit.catalog(known -> known.acceptsPlain(send.service(), type));
        if (!catalog.acceptsPlain(send.service(), type)) {
            throw BrokerErrors.plainNotAccepted(catalog, send.service(), type);
        }
        if (exemption != Exemption.QUOTA_AND_LIMITS) {
            requireWithinLimits(type, content);
        }
        requireValid(catalog, type, content);
        if (exemption == Exemption.NONE) {
            new QuotaCheck(unit, catalog).takeRoom(catalog.queueOf(send.service()), content);
        }
        unit.posts().add(send, labelOf(type), content, unit.now(), catalog);
    }

    private MessageType sendableType(List<HeldDialog> dialogs, String typeName) {
        dialogs.forEach(HeldDialog::requireSendable);
        MessageType type = typeNamed(typeName);
        dialogs.forEach(dialog -> requireAllowed(unit.catalog(), dialog.terms(), type));
        return type;
    }

    private MessageType typeNamed(String name) {
        MessageType type = unit.lookUp(Catalog::messageTypes, name, ErrorNumber.NO_SUCH_MESSAGE_TYPE, "message type");
        if (SystemMessages.includes(type)) {
            throw new BrokerException(
                    ErrorNumber.TYPE_NOT_IN_CONTRACT,
                    "Only the broker sends '" + type.name() + "'. Use end, endWithError or setTimer.");
        }
        return type;
    }

    private static Message.Label labelOf(MessageType type) {
        return SystemMessages.label(MessageKind.APPLICATION, type);
    }

    private void requireValid(Catalog catalog, MessageType type, Content content) {
        if (type.validation() != Validation.NONE) {
            validation
                    .check(
                            catalog,
                            type,
                            content.body(),
                            Envelope.encodingOf(content).charset())
                    .ifPresent(rejection -> {
                        throw new BrokerException(
                                rejection.errorNumber(),
                                "A message of type '%s' failed validation: %s"
                                        .formatted(type.name(), rejection.complaint()));
                    });
        }
    }

    private static void requireAllowed(Catalog catalog, ConversationEndpoint.Terms terms, MessageType type) {
        Contract contract = catalog.contracts().get(terms.contract());
        if (!contract.allows(type, terms.initiator())) {
            throw BrokerErrors.notInContract(catalog, contract, type, terms.initiator());
        }
    }

    private static void requireRetention(Queue own) {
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
        if (content.envelope().length > Content.MAX_ENVELOPE_SIZE) {
            throw BrokerErrors.headersTooBig(type, content.envelope().length);
        }
    }
}
