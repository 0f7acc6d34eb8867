package dev.parley.jms.routing;

import dev.parley.BrokerException;
import dev.parley.DialogError;
import dev.parley.MessageKind;
import dev.parley.OutgoingMessage;
import dev.parley.engine.catalog.BuiltIn;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.message.JmsHeaders;
import dev.parley.engine.message.Received;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Removal;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.removal.SetAsideCause;
import dev.parley.engine.request.Ending;
import dev.parley.engine.request.PlainSend;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.engine.subscription.Mailboxes;
import dev.parley.engine.trace.TracedDestination;
import dev.parley.engine.trace.TracedMessage;
import dev.parley.engine.transaction.Statements;
import dev.parley.engine.xml.BodyText;
import dev.parley.engine.xml.ErrorBody;
import dev.parley.jms.destination.DestinationAddress;
import dev.parley.jms.message.JmsMessage;
import dev.parley.jms.message.MessageDecoder;
import dev.parley.jms.message.ReceiveContext;
import dev.parley.jms.message.TracedReceipt;
import jakarta.jms.Message;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where one consumer's messages come from. JMS cannot end a dialog, so this class does it for the consumer when an
 * EndDialog or an Error arrives, or a dialog's message has expired.
 */
public final class MessageSource implements AutoCloseable {
    /** A message for the application, as it is stored and as JMS shows it. */
    public record Taken(Received received, JmsMessage message) {}

    private static final Logger LOG = LoggerFactory.getLogger(MessageSource.class);

    private final Catalogs catalogs;
    private final Mailboxes mailboxes;
    private final DestinationAddress address;
    private final ConsumerFilter filter;
    /** Null if the consumer reads a single dialog. */
    private final @Nullable ReceiveSource source;

    private final SubscriptionRegistry.@Nullable Registration subscription;
    private volatile boolean dialogSeen;

    MessageSource(
            Catalogs catalogs,
            Mailboxes mailboxes,
            DestinationAddress address,
            ConsumerFilter filter,
            @Nullable ReceiveSource source,
            SubscriptionRegistry.@Nullable Registration subscription) {
        this.catalogs = catalogs;
        this.mailboxes = mailboxes;
        this.address = address;
        this.filter = filter;
        this.source = source;
        this.subscription = subscription;
    }

    public DestinationAddress address() {
        return address;
    }

    public Optional<ReceiveSource> source() {
        return Optional.ofNullable(source).map(mailboxes::follow);
    }

    /** The services whose new messages may be for this consumer; null for all. */
    public @Nullable Set<Integer> services() {
        return source == null ? null : mailboxes.follow(source).servicesIn(catalogs.current());
    }

    /** Receives the next message for the application, without waiting for one. */
    public Optional<Taken> take(Statements statements, ReceiveContext receiveContext) {
        while (true) {
            Optional<Received> next =
                    source != null ? fromSource(statements, mailboxes.follow(source)) : fromDialog(statements);
            Optional<Taken> message = next.flatMap(
                    received -> present(statements, received, receiveContext).map(shown -> new Taken(received, shown)));
            if (next.isEmpty() || message.isPresent()) {
                return message;
            }
        }
    }

    /**
     * Converts a received message for the application. An expired or hidden system message is handled here, and the
     * result is then empty.
     */
    public Optional<JmsMessage> present(Statements statements, Received received, ReceiveContext receiveContext) {
        DialogFacts dialog = received.dialog();
        if (filter.isHidden(received)) {
            statements.accept(received);
            handleSystemMessage(statements, received);
            return Optional.empty();
        }
        if (filter.hasExpired(received)) {
            statements.accept(received);
            expire(statements, received);
            return Optional.empty();
        }
        JmsMessage message = MessageDecoder.of(received, receiveContext);
        if (statements.isTraced()) {
            message.traceAs(new TracedReceipt(
                    TracedDestination.of(received, source().orElse(null), catalogs.current()),
                    List.of(TracedMessage.of(received))));
        }
        // Only the target gets a JMSReplyTo. Frameworks answer every message that has one, so with one on both sides
        // they would answer each other for ever.
        if (message.getJMSReplyTo() == null
                && !dialog.isPlain()
                && !dialog.initiator()
                && received.message().kind() == MessageKind.APPLICATION
                && !DialogSend.sendable(catalogs.current(), dialog, false).isEmpty()
                && statements.canSend(dialog.handle())) {
            message.setJMSReplyTo(
                    receiveContext.destinations().queue(DestinationAddress.DIALOG_PREFIX + dialog.handle()));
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
        if (!from.existsIn(catalogs.current())) {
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
        catalogs.current()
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
