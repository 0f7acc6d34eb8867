package dev.parley.jms.routing;

import static java.util.Objects.requireNonNullElse;

import dev.parley.BrokerException;
import dev.parley.DialogState;
import dev.parley.OutgoingMessage;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.message.JmsHeaders;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.request.Ending;
import dev.parley.engine.request.NewDialog;
import dev.parley.engine.transaction.Statements;
import dev.parley.jms.destination.DestinationAddress;
import dev.parley.jms.message.MessageEncoder;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.TextMessage;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Sends on a dialog, and ends it if the message says so. */
final class DialogSend implements PreparedSend {
    private static final Set<String> SYSTEM_TYPES =
            Set.of(MessageType.END_DIALOG.name(), MessageType.ERROR.name(), MessageType.TIMER.name());

    private final Catalogs catalogs;
    private final DestinationAddress address;
    private final OutgoingMessage message;
    private final @Nullable Ending ending;

    DialogSend(Catalogs catalogs, DestinationAddress address, Message original, OutgoingMessage message)
            throws JMSException {
        this.catalogs = catalogs;
        this.address = address;
        this.message = message;
        if (original.propertyExists(JmsHeaders.ERROR)) {
            String description = original instanceof TextMessage text ? text.getText() : null;
            ending = Ending.withError(
                    errorNumber(original), requireNonNullElse(description, "The application gave no description."));
        } else {
            ending = original.propertyExists(JmsHeaders.END) && original.getBooleanProperty(JmsHeaders.END)
                    ? new Ending.Plain()
                    : null;
        }
    }

    /** A client in another language may have no integer type but long. */
    private static int errorNumber(Message original) throws JMSException {
        String number = original.getStringProperty(JmsHeaders.ERROR);
        try {
            return Integer.parseInt(number);
        } catch (NumberFormatException e) {
            throw new MessageFormatException("The property %s is '%s'. Set it to the error's number, from 1 to %d."
                    .formatted(JmsHeaders.ERROR, number, Integer.MAX_VALUE));
        }
    }

    /** The application's message types that one side of the dialog may send. */
    static List<String> sendable(Catalog catalog, DialogFacts dialog, boolean initiator) {
        return catalog.contracts().find(dialog.contract()).stream()
                .flatMap(contract -> catalog.sendable(contract, initiator).stream())
                .filter(type -> !SYSTEM_TYPES.contains(type))
                .toList();
    }

    @Override
    public Optional<UUID> run(Statements statements) {
        NewDialog opening = address.opening();
        if (opening != null) {
            return Optional.of(open(statements, opening));
        }
        UUID handle = address.handle();
        if (ending == null || !(ending instanceof Ending.WithError || MessageEncoder.isBare(message))) {
            send(statements, statements.resume(handle));
        }
        // A consumer may have ended this side already, when it received the far side's EndDialog.
        if (ending != null
                && !Set.of(DialogState.CLOSED, DialogState.DISCONNECTED_OUTBOUND)
                        .contains(statements.stateOf(handle))) {
            statements.end(handle, ending);
        }
        return Optional.empty();
    }

    private UUID open(Statements statements, NewDialog opening) {
        DialogFacts dialog = statements.beginDialog(opening);
        try {
            send(statements, dialog);
        } catch (BrokerException e) {
            // The transaction may still commit, and the application has no handle with which to end this dialog.
            statements.end(dialog.handle(), new Ending.WithCleanup());
            throw e;
        }
        if (ending != null) {
            statements.end(dialog.handle(), ending);
        }
        return dialog.handle();
    }

    private void send(Statements statements, DialogFacts dialog) {
        long deliveryTime = JmsHeaders.number(message.headers(), JmsHeaders.DELIVERY_TIME);
        statements.send(
                dialog.handle(),
                MessageEncoder.retype(message, typeOn(dialog)).withDeliveryTime(Instant.ofEpochMilli(deliveryTime)));
    }

    private String typeOn(DialogFacts dialog) {
        Catalog catalog = catalogs.current();
        List<String> own = sendable(catalog, dialog, dialog.initiator());
        // Camel copies the request's JMSType to its reply. So a type that only the far side may send is ignored.
        if (message.headers().get(JmsHeaders.TYPE) instanceof String given
                && (own.contains(given)
                        || !sendable(catalog, dialog, !dialog.initiator()).contains(given))) {
            return given;
        }
        return own.size() == 1 ? own.get(0) : MessageType.DEFAULT.name();
    }
}
