package dev.parley.engine.removal;

import dev.parley.MessageKind;
import dev.parley.admin.SetAsideReason;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.message.Delays;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.message.JmsHeaders;
import dev.parley.engine.message.SystemMessages;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Handles;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.PlainMessage;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

/** A dead letter is the original message, with headers that say where it is from and why it was set aside. */
public final class DeadLetter {

    // JMS shows headers with this prefix as properties, and does not send them on.
    static final String SERVICE = JmsHeaders.DEAD_LETTER + "Service";
    private static final String FAR_SERVICE = JmsHeaders.DEAD_LETTER + "FarService";
    private static final String CONTRACT = JmsHeaders.DEAD_LETTER + "Contract";
    private static final String DIALOG = JmsHeaders.DEAD_LETTER + "Dialog";
    private static final String CONVERSATION = JmsHeaders.DEAD_LETTER + "Conversation";
    private static final String GROUP = JmsHeaders.DEAD_LETTER + "Group";
    private static final String SEQUENCE = JmsHeaders.DEAD_LETTER + "Sequence";
    static final String AT = JmsHeaders.DEAD_LETTER + "At";
    private static final String ATTEMPTS = JmsHeaders.DEAD_LETTER + "Attempts";
    private static final String REASON = JmsHeaders.DEAD_LETTER + "Reason";
    private static final String CAUSE = JmsHeaders.DEAD_LETTER + "Cause";
    private static final Set<String> HEADERS =
            Set.of(SERVICE, FAR_SERVICE, CONTRACT, DIALOG, CONVERSATION, GROUP, SEQUENCE, AT, ATTEMPTS, REASON, CAUSE);

    private DeadLetter() {}

    static Message of(SetAsideMessage kept) {
        return new Message(
                0,
                new Message.Label(MessageKind.APPLICATION, kept.type(), kept.validation()),
                Envelope.edit(kept.message().content(), headers -> {
                    headers.keySet().removeAll(HEADERS);
                    headers.putAll(headersOf(kept));
                }),
                kept.at());
    }

    public static Map<String, Object> headersOf(SetAsideMessage kept) {
        Map<String, Object> origin = new LinkedHashMap<>();
        origin.put(SERVICE, kept.service());
        origin.put(FAR_SERVICE, kept.farService());
        origin.put(CONTRACT, kept.contract());
        origin.put(DIALOG, kept.dialog().toString());
        origin.put(CONVERSATION, kept.conversationId().toString());
        Optional.ofNullable(kept.addressee().group()).ifPresent(group -> origin.put(GROUP, group.toString()));
        origin.put(SEQUENCE, kept.sequenceNumber());
        origin.put(AT, kept.at());
        origin.put(ATTEMPTS, kept.failures());
        origin.put(REASON, kept.reason().name());
        origin.put(CAUSE, kept.rootCause());
        return origin;
    }

    /** A content without the headers of a dead letter. */
    public static Content original(Content content) {
        return Envelope.edit(content, headers -> headers.keySet().removeAll(HEADERS));
    }

    /**
     * The reverse of {@link #of}, for any message that waits for the dead letters' service. Its id is the handle. Only the
     * broker can store an origin, so the headers of a message that has none are not believed, and its service is empty.
     */
    public static SetAsideMessage read(PlainMessage plain, Message stored) {
        Message letter = plain.box() == MessageBox.DELAYED ? Delays.heldUntil(stored, plain.deliverAt()) : stored;
        Map<String, Object> headers = Envelope.of(letter.content()).headers();
        return plain.origin().isEmpty() || !plain.origin().equals(headers.get(SERVICE))
                ? undescribed(plain, letter, headers)
                : described(plain, letter, headers).orElseGet(() -> undescribed(plain, letter, headers));
    }

    /** Empty unless the headers are as the broker writes them. The first release passed on any that a sender had set. */
    private static Optional<SetAsideMessage> described(
            PlainMessage plain, Message letter, Map<String, Object> headers) {
        if (!(headers.get(SEQUENCE) instanceof Long sequence
                && headers.get(AT) instanceof Long at
                && headers.get(ATTEMPTS) instanceof Integer attempts)) {
            return Optional.empty();
        }
        Function<String, String> text = name -> String.valueOf(headers.get(name));
        try {
            UUID handle = UUID.fromString(text.apply(DIALOG));
            UUID conversation = UUID.fromString(text.apply(CONVERSATION));
            DialogFacts facts = new DialogFacts(
                    handle,
                    conversation,
                    handle.equals(Handles.of(conversation, true)),
                    plain.origin(),
                    text.apply(FAR_SERVICE),
                    text.apply(CONTRACT));
            UUID group = headers.get(GROUP) instanceof String id ? UUID.fromString(id) : null;
            Message original = new Message(
                    sequence,
                    labelOf(letter, letter.label().type()),
                    original(letter.content()),
                    letter.enqueuedAt(),
                    letter.arrival(),
                    new Message.Failures(attempts, at, null),
                    Message.Deliveries.NONE);
            return Optional.of(new SetAsideMessage(
                    plain.handle(),
                    new Addressee(facts, group, plain.priority()),
                    original,
                    at,
                    SetAsideReason.valueOf(text.apply(REASON)),
                    text.apply(CAUSE)));
        } catch (IllegalArgumentException notTheBrokers) {
            return Optional.empty();
        }
    }

    /** For a dead letter of the first release, one that was moved or sent here, and the JMS layer's notice of an Error. */
    private static SetAsideMessage undescribed(PlainMessage plain, Message letter, Map<String, Object> headers) {
        boolean notice = MessageType.ERROR.name().equals(headers.get(JmsHeaders.TYPE));
        return new SetAsideMessage(
                plain.handle(),
                new Addressee(DialogFacts.ofPost(plain.handle(), plain.origin()), plain.group(), plain.priority()),
                new Message(
                        0,
                        labelOf(
                                letter,
                                notice
                                        ? MessageType.ERROR.name()
                                        : letter.label().type()),
                        letter.content(),
                        letter.enqueuedAt(),
                        letter.arrival(),
                        letter.failures(),
                        letter.deliveries()),
                letter.enqueuedAt(),
                notice ? SetAsideReason.UNHANDLED : SetAsideReason.POISON,
                notice
                        ? "A JMS consumer's dialog has failed with error " + headers.get("errorCode") + "."
                        : "No cause is recorded: it was moved or sent to DLQ, or is from the first release.");
    }

    private static Message.Label labelOf(Message letter, String type) {
        return new Message.Label(
                SystemMessages.kindOf(type), type, letter.label().validation());
    }
}
