package dev.parley.engine.repair;

import dev.parley.MessageKind;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.dialog.BrokerErrors;
import dev.parley.engine.message.JmsHeaders;
import dev.parley.engine.message.SystemMessages;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.removal.Addressee;
import dev.parley.engine.removal.DeadLetter;
import dev.parley.engine.request.PlainSend;
import dev.parley.engine.transaction.Sender;
import java.util.Optional;

/** The service to which a move posts its messages. */
record MoveTarget(Service service) {

    /** Present if the service does not accept this type of message. */
    Optional<Outcome.Left> refusal(Catalog catalog, String typeName) {
        if (SystemMessages.kindOf(typeName) != MessageKind.APPLICATION) {
            return Optional.of(Outcome.Left.refused(
                    "It is a dead letter of the broker's own type '" + typeName + "', which no service accepts."));
        }
        return catalog.messageTypes()
                .find(typeName)
                .filter(type -> !isDeadLetters() && !catalog.acceptsPlain(service.id(), type))
                .map(type ->
                        Outcome.Left.refused(String.valueOf(BrokerErrors.plainNotAccepted(catalog, service.id(), type)
                                .getMessage())));
    }

    void post(Sender sender, Addressee from, Message stored, long dueAt, long expiresAt) {
        String group = OneWay.groupOf(from, stored);
        Message message = OneWay.inGroup(OneWay.without(stored, JmsHeaders.DESTINATION), group);
        if (!isDeadLetters()) {
            sender.postChecked(
                    new PlainSend(service.id(), from.facts().farService(), group, from.priority(), dueAt, expiresAt),
                    message);
            return;
        }
        // It becomes a dead letter: it no longer expires, and has its service as the origin to which a replay takes it.
        boolean wasDeadLetter = from.facts().service().equals(PoisonHandling.DEAD_LETTERS);
        String origin = wasDeadLetter ? from.facts().farService() : from.facts().service();
        sender.postAgain(
                new PlainSend(service.id(), origin, group, from.priority(), dueAt, ConversationEndpoint.NEVER),
                wasDeadLetter ? message : message.with(DeadLetter.original(message.content())));
    }

    private boolean isDeadLetters() {
        return service.name().equals(PoisonHandling.DEAD_LETTERS);
    }
}
