package dev.parley.engine.admission;

import dev.parley.DialogError;
import dev.parley.MessageKind;
import dev.parley.Validation;
import dev.parley.engine.catalog.Access;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.catalog.object.Permission;
import dev.parley.engine.catalog.object.Principal;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.message.BodyValidation;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import java.util.Optional;
import java.util.UUID;

/** The rules by which a service takes a dialog and its messages, from this broker or from another. */
public final class Admission {
    private Admission() {}

    /** Why the broker delivers no message at present. Empty if it delivers. */
    public static Optional<String> obstacle(Catalog catalog) {
        return catalog.options().obstacle();
    }

    /** Why a service cannot take messages at present. Empty if it can. */
    public static Optional<String> obstacle(Catalog catalog, int service) {
        return catalog.queueOf(service).obstacleFor(catalog.nameOf(service));
    }

    /**
     * The error with which a service refuses to be a dialog's target, if it does. {@code sender} is a principal's id.
     */
    public static Optional<DialogError> refusal(
            Catalog catalog, String service, String contract, int sender, boolean remote) {
        Service target = catalog.services().find(service).orElse(null);
        if (target == null) {
            return error(
                    -ErrorNumber.NO_TARGET_SERVICE,
                    "The broker that the dialog names has no service '%s'.%s"
                            .formatted(service, catalog.services().spellingHint(service)));
        }
        Access access = catalog.access();
        boolean connects = !remote || sender == Principal.PUBLIC_ID || access.mayConnect(sender);
        if (!connects || !access.allows(sender, Permission.SEND, target)) {
            String user = access.nameOf(sender);
            return error(
                    -ErrorNumber.SENDER_NOT_PERMITTED,
                    "The sender counts as '%s', who may not send to service '%s'. At the target, use GRANT %s TO %s."
                            .formatted(
                                    user,
                                    service,
                                    connects ? "SEND ON SERVICE::" + QualifiedName.quote(service) : "CONNECT",
                                    QualifiedName.quote(user)));
        }
        Contract agreed = catalog.contracts().find(contract).orElse(null);
        if (agreed == null) {
            return error(
                    -ErrorNumber.NO_SUCH_CONTRACT,
                    "The target's broker has no contract '%s'.%s Define it alike on both brokers."
                            .formatted(contract, catalog.contracts().spellingHint(contract)));
        }
        return target.contracts().contains(agreed.id())
                ? Optional.empty()
                : error(
                        -ErrorNumber.CONTRACT_NOT_ACCEPTED,
                        "The target service '%s' does not accept contract '%s'. List it in the service's definition."
                                .formatted(service, contract));
    }

    /** The error for a body that fails validation, if it does. {@code sender} is the side that sent the message. */
    public static Optional<DialogError> rejection(
            BodyValidation validation, Catalog catalog, ConversationEndpoint.Terms sender, Message message) {
        MessageType type = catalog.messageTypes().find(message.label().type()).orElse(null);
        if (message.kind() != MessageKind.APPLICATION || type == null || type.validation() == Validation.NONE) {
            return Optional.empty();
        }
        Content content = message.content();
        return validation
                .check(
                        catalog,
                        type,
                        content.body(),
                        Envelope.encodingOf(content).charset())
                .map(rejection -> new DialogError(
                        -rejection.errorNumber(),
                        "A message of type '%s' failed validation: %s (conversation %s, %s, sequence number %d)"
                                .formatted(
                                        type.name(),
                                        rejection.complaint(),
                                        sender.conversation(),
                                        sender.initiator() ? "from the initiator" : "from the target",
                                        message.sequence())));
    }

    /** The error that the receiving side gets when the broker has refused a message that was sent to it. */
    public static DialogError forReceiver(DialogError refusal) {
        return new DialogError(-ErrorNumber.VALIDATION_FAILED, refusal.description());
    }

    /** Makes the target's endpoint, in a new group, when a dialog's first message arrives. */
    public static ConversationEndpoint target(
            Catalog catalog, ConversationEndpoint.Terms initiator, String from, UUID group, long reviewedFor) {
        int service =
                catalog.services().find(initiator.farService()).orElseThrow().id();
        ConversationEndpoint.Terms terms = new ConversationEndpoint.Terms(
                initiator.farHandle(),
                initiator.handle(),
                initiator.conversation(),
                false,
                service,
                from,
                null,
                initiator.contract(),
                catalog.priorityOf(initiator.contract(), service, from),
                initiator.expiresAt(),
                initiator.encryption());
        return ConversationEndpoint.initial(terms, group, reviewedFor);
    }

    private static Optional<DialogError> error(int code, String description) {
        return Optional.of(new DialogError(code, description));
    }
}
