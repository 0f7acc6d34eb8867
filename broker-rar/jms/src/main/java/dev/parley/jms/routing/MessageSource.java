package dev.parley.jms.routing;

import dev.parley.BrokerException;
import dev.parley.DialogError;
import dev.parley.MessageKind;
import dev.parley.OutgoingMessage;
import dev.parley.engine.Engine;
import dev.parley.engine.catalog.BuiltIn;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.message.Received;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Removal;
import dev.parley.engine.removal.SetAsideCause;
import dev.parley.engine.request.Ending;
import dev.parley.engine.request.PlainSend;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.engine.transaction.Statements;
import dev.parley.engine.xml.BodyText;
import dev.parley.engine.xml.ErrorBody;
import dev.parley.jms.ParleyQueue;
import dev.parley.jms.destination.DestinationAddress;
import dev.parley.jms.message.JmsHeaders;
import dev.parley.jms.message.JmsMessage;
import dev.parley.jms.message.MessageDecoder;
import dev.parley.jms.message.ReceiveContext;
import jakarta.jms.Message;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where one consumer's messages come from. It does for the consumer what a dialog needs and JMS has no words for. */
public final class MessageSource implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(MessageSource.class);

    private final Engine engine;
    private final DestinationAddress address;
    private final ConsumerFilter filter;
    /** Null for one dialog. */
    private final @Nullable ReceiveSource source;

    private final SubscriptionRegistry.@Nullable Registration subscription;
    private volatile boolean dialogSeen;

    MessageSource(
            Engine engine,
            DestinationAddress address,
            ConsumerFilter filter,
            @Nullable ReceiveSource source,
            SubscriptionRegistry.@Nullable Registration subscription) {
        this.engine = engine;
        this.address = address;
        this.filter = filter;
        this.source = source;
        this.subscription = subscription;
    }

    public DestinationAddress address() {
        return address;
    }

    public Optional<ReceiveSource> source() {
        return Optional.ofNullable(source).map(engine.mailboxes()::follow);
    }

    /** Whether news of this service may be news for the consumer. */
    public boolean concerns(int service) {
        return source == null
                || engine.mailboxes()
                        .follow(source)
                        .servicesIn(engine.catalogs().current())
                        .contains(service);
    }

    /** Never waits. */
    public Optional<Message> take(Statements statements, ReceiveContext receiveContext) {
        while (true) {
            Optional<Received> next =
                    source != null ? fromSource(statements, engine.mailboxes().follow(source)) : fromDialog(statements);
            Optional<Message> message = next.flatMap(received -> present(statements, received, receiveContext));
            if (next.isEmpty() || message.isPresent()) {
                return message;
            }
        }
    }

    /** Empty for a message that is not for the application, and has now been dealt with. */
    public Optional<Message> present(Statements statements, Received received, ReceiveContext receiveContext) {
        DialogFacts dialog = received.dialog();
        if (filter.isHidden(received)) {
            handleSystemMessage(statements, received);
            return Optional.empty();
        }
        if (filter.hasExpired(received)) {
            expire(statements, received);
            return Optional.empty();
        }
        JmsMessage message = MessageDecoder.of(received, receiveContext);
        // Frameworks answer any JMSReplyTo, so one at the initiator would echo for ever.
        if (message.getJMSReplyTo() == null
                && !dialog.isOneShot()
                && !dialog.initiator()
                && received.message().kind() == MessageKind.APPLICATION
                && !DialogSend.sendable(engine.catalogs().current(), dialog, false)
                        .isEmpty()
                && statements.canSend(dialog.handle())) {
            message.setJMSReplyTo(new ParleyQueue(DestinationAddress.DIALOG_PREFIX + dialog.handle()));
        }
        return Optional.of(message);
    }

    @Override
    public void close() {
        if (subscription != null) {
            subscription.close();
        }
    }

    private Optional<Received> fromSource(Statements statements, ReceiveSource from) {
        if (!from.existsIn(engine.catalogs().current())) {
            if (address.isTopic() || address.isTemporary()) {
                // This node's lease has lapsed, and the sweeper is about to make the mailbox again.
                return Optional.empty();
            }
            throw new BrokerException(
                    ErrorNumber.NO_SUCH_SERVICE, "'" + address.name() + "' has been dropped. Close its consumer.");
        }
        return statements.take(from);
    }

    private Optional<Received> fromDialog(Statements statements) {
        try {
            Optional<Received> next = statements.take(address.handle(), filter);
            dialogSeen = true;
            return next;
        } catch (BrokerException e) {
            if (dialogSeen && e.errorNumber() == BrokerException.NO_SUCH_DIALOG) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static void expire(Statements statements, Received received) {
        DialogFacts dialog = received.dialog();
        String cause = "Message " + received.message().sequence() + " expired before it was received.";
        LOG.warn(
                "Dialog {} of '{}' with '{}' is now ended, and its unread messages are set aside. {}",
                dialog.handle(),
                dialog.service(),
                dialog.farService(),
                cause);
        statements.destroy(received, Removal.EXPIRED);
        statements.endKeepingMessages(dialog.handle(), Ending.withError(ErrorNumber.MESSAGE_EXPIRED, cause), cause);
    }

    private void handleSystemMessage(Statements statements, Received received) {
        MessageKind kind = received.message().kind();
        if (kind == MessageKind.ERROR) {
            fail(statements, received);
        } else if (kind == MessageKind.END_DIALOG) {
            statements.end(received.dialog().handle(), new Ending.Plain());
        }
    }

    private void fail(Statements statements, Received received) {
        DialogFacts dialog = received.dialog();
        byte[] body = received.message().content().body();
        DialogError error = ErrorBody.read(body);
        statements.endKeepingMessages(dialog.handle(), new Ending.Plain(), SetAsideCause.describe(error));
        LOG.warn(
                "Dialog {} of '{}' with '{}' has failed, and is now ended. Its unread messages are set aside. Error {}: {}",
                dialog.handle(),
                dialog.service(),
                dialog.farService(),
                error.code(),
                error.description());
        OutgoingMessage letter = OutgoingMessage.of(MessageType.DEFAULT.name(), BodyText.decode(body, false))
                .withHeader(JmsHeaders.TYPE, MessageType.ERROR.name())
                .withHeader(JmsHeaders.DESTINATION, "queue:" + dialog.service())
                .withHeader("dialog", dialog.handle().toString())
                .withHeader("errorCode", error.code());
        engine.catalogs()
                .current()
                .services()
                .find(PoisonHandling.DEAD_LETTERS)
                .filter(service -> service.contracts().contains(BuiltIn.DEFAULT_CONTRACT))
                .map(service -> new PlainSend(
                        service.id(),
                        dialog.service(),
                        null,
                        Message.DEFAULT_PRIORITY + 1,
                        0,
                        ConversationEndpoint.NEVER))
                .ifPresent(plainSend -> statements.postNotice(plainSend, letter));
    }
}
