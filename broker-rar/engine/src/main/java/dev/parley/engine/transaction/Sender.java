package dev.parley.engine.transaction;

import dev.parley.BrokerException;
import dev.parley.MessageKind;
import dev.parley.OutgoingMessage;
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
import dev.parley.engine.message.Delays;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.message.SystemMessages;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Handles;
import dev.parley.engine.model.Message;
import dev.parley.engine.request.PlainSend;
import dev.parley.engine.sql.RequestedPost;
import dev.parley.engine.work.UnitOfWork;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.UUID;

/** The checks of SEND. */
public final class Sender {

    private final UnitOfWork unit;
    private final BodyValidation validation;
    private final SentMessages sent;
    private final int maxBodySize;

    /** The largest body that the store can read back, which no setting can raise. */
    private final int storeLimit;

    Sender(UnitOfWork unit, BodyValidation validation, int maxBodySize, int storeLimit, SentMessages sent) {
        this.sent = sent;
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
        requireWithinLimits(type.name(), content);
        long notBefore = Delays.notBefore(content);
        dialogs.forEach(dialog -> requireWithinLifetime(dialog.terms(), notBefore));
        new QuotaCheck(unit, catalog).takeRoom(dialogs, content);
        for (HeldDialog dialog : dialogs) {
            dialog.send(labelOf(type), content, unit.now());
            sent.add(
                    () -> DialogFacts.farSideOf(dialog.terms(), DialogFacts.of(dialog.terms(), catalog)),
                    labelOf(type),
                    content);
        }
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
            requireWithinLimits(type.name(), content);
        }
        requireValid(catalog, type, content);
        if (exemption == Exemption.NONE) {
            new QuotaCheck(unit, catalog).takeRoom(catalog.queueOf(send.service()), content);
        }
        unit.posts().add(send, labelOf(type), content, unit.now(), catalog);
        sent.add(
                () -> DialogFacts.ofPost(Handles.plain(unit.newId()), catalog.nameOf(send.service())),
                labelOf(type),
                content);
    }

    /** As {@link #post(PlainSend, String, Content, Exemption)}, with what the message says of its group, its key and its delay. */
    void post(int service, OutgoingMessage message) {
        Envelope envelope = Envelope.of(message.groupKey()
                .map(key -> message.withHeader(RequestedPost.GROUP_HEADER, key))
                .orElse(message));
        PlainSend send = PlainSend.of(service, envelope, Delays.dueAt(message, unit.now()), null)
                .keyedAs(message, unit.now());
        post(send, message.type(), envelope.around(message.body()), Exemption.NONE);
    }

    /** Posts a stored message that its new service has never been checked against. */
    public void postChecked(PlainSend send, Message message) {
        post(send, message.label().type(), message.content(), Exemption.NONE);
    }

    /** Refuses a stored message that its service can no longer get, one-way or as a reply, or whose body is no longer valid. */
    public void requireReceivable(int service, Message message) {
        MessageType type = typeNamed(message.label().type());
        Catalog catalog = unit.catalog();
        if (!catalog.acceptsPlain(service, type)
                && catalog.contracts().all().stream().noneMatch(contract -> contract.allows(type, false))) {
            throw BrokerErrors.plainNotAccepted(catalog, service, type);
        }
        requireValid(catalog, type, message.content());
    }

    /** Posts a stored message with no check but the quota's. */
    public void postAgain(PlainSend send, Message message) {
        Catalog catalog = unit.catalog();
        new QuotaCheck(unit, catalog).takeRoom(catalog.queueOf(send.service()), message.content());
        unit.posts().add(send, message.label(), message.content(), unit.now(), catalog);
    }

    /** Sends a stored message on a dialog. It is validated first, as a rejection at the commit would fail the dialog. */
    public void sendAgain(UUID handle, Message message) {
        requireAcceptable(message);
        send(List.of(handle), message.label().type(), message.content());
    }

    /** Refuses a body that is too large, or not valid for its type. */
    public void requireAcceptable(Message message) {
        Catalog catalog = unit.catalog();
        requireWithinLimits(message.label().type(), message.content());
        catalog.messageTypes()
                .find(message.label().type())
                .ifPresent(type -> requireValid(catalog, type, message.content()));
    }

    /** What is stored for a message that is to go on a dialog. */
    Content onDialog(OutgoingMessage message) {
        if (message.deduplicationKey().isPresent()) {
            throw ArgumentChecks.invalid(
                    "A '%s' message has a deduplication key, which is for one-way messages. A dialog delivers each send once. Use post, or leave the key out."
                            .formatted(message.type()));
        }
        if (message.groupKey().isPresent()) {
            throw ArgumentChecks.invalid(
                    "A '%s' message has a group key, which is for one-way messages. Use post, or leave the key out."
                            .formatted(message.type()));
        }
        long dueAt = Delays.dueAt(message, unit.now());
        return Envelope.contentOf(dueAt == 0 ? message : Delays.heldUntil(message, dueAt));
    }

    private static void requireWithinLifetime(ConversationEndpoint.Terms terms, long notBefore) {
        if (notBefore >= terms.expiresAt()) {
            throw ArgumentChecks.invalid(
                    "A message is delayed until %s, and the lifetime of its dialog %s ends at %s. Shorten the delay, or lengthen the lifetime."
                            .formatted(
                                    Instant.ofEpochMilli(notBefore),
                                    terms.handle(),
                                    Instant.ofEpochMilli(terms.expiresAt())));
        }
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

    void requireWithinLimits(String type, Content content) {
        if (content.body().length > maxBodySize) {
            throw BrokerErrors.bodyTooBig(type, content.body().length, maxBodySize, storeLimit);
        }
        if (content.envelope().length > Content.MAX_ENVELOPE_SIZE) {
            throw BrokerErrors.headersTooBig(type, content.envelope().length);
        }
    }
}
