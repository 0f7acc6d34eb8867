package dev.parley.engine.message;

import dev.parley.DialogError;
import dev.parley.MessageKind;
import dev.parley.OutgoingMessage;
import dev.parley.Validation;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Message;
import dev.parley.engine.xml.BodyEncoding;
import dev.parley.engine.xml.ErrorBody;
import java.util.Map;
import java.util.Optional;

/** The messages that the broker makes. */
public final class SystemMessages {

    private static final String BY_OPERATOR = "JMS_SSB_ByOperator";

    /** The header that has a reminder's name. */
    public static final String REMINDER_NAME = "JMS_SSB_Reminder";

    private static final Message.Label REMINDER =
            new Message.Label(MessageKind.REMINDER, "urn:parley:Reminder", Validation.NONE);

    private static final Map<String, MessageKind> KINDS = Map.of(
            MessageType.END_DIALOG.name(), MessageKind.END_DIALOG,
            MessageType.ERROR.name(), MessageKind.ERROR,
            MessageType.TIMER.name(), MessageKind.TIMER,
            REMINDER.type(), MessageKind.REMINDER);

    private SystemMessages() {}

    /** Only the body of {@code body} counts. */
    public static Message reminder(String name, OutgoingMessage body, long now) {
        return new Message(0, REMINDER, Envelope.contentOf(body.withHeader(REMINDER_NAME, name)), now);
    }

    /** Empty unless the message is a reminder. */
    public static Optional<String> nameOfReminder(Message message) {
        return message.kind() == MessageKind.REMINDER
                ? Optional.of(
                        String.valueOf(Envelope.of(message.content()).headers().get(REMINDER_NAME)))
                : Optional.empty();
    }

    public static boolean includes(MessageType type) {
        return type.equals(MessageType.END_DIALOG) || type.equals(MessageType.ERROR) || type.equals(MessageType.TIMER);
    }

    /** The kind of a message of this type. */
    public static MessageKind kindOf(String type) {
        return KINDS.getOrDefault(type, MessageKind.APPLICATION);
    }

    public static Message endDialog(long sequence, long now) {
        return new Message(sequence, label(MessageKind.END_DIALOG, MessageType.END_DIALOG), Content.EMPTY, now);
    }

    /** The message with these headers added. */
    public static Message withHeaders(Message message, Map<String, Object> headers) {
        Content content = message.content();
        return headers.isEmpty()
                ? message
                : message.with(Envelope.of(content).withHeaders(headers).around(content.body()));
    }

    public static Message timer(long now) {
        return new Message(Message.TIMER, label(MessageKind.TIMER, MessageType.TIMER), Content.EMPTY, now);
    }

    public static Message error(long sequence, DialogError error, long now) {
        return error(sequence, error, false, now);
    }

    public static Message error(long sequence, DialogError error, boolean byOperator, long now) {
        byte[] envelope =
                byOperator ? new Envelope(BodyEncoding.BYTES, Map.of(BY_OPERATOR, true)).encode() : new byte[0];
        Content content = new Content(ErrorBody.write(error), envelope);
        return new Message(sequence, label(MessageKind.ERROR, MessageType.ERROR), content, now);
    }

    /**
     * Whether an operator caused the Error. A header says so, because an operator can choose the same codes as an
     * application.
     */
    public static boolean isByOperator(Message error) {
        return Envelope.of(error.content()).headers().containsKey(BY_OPERATOR);
    }

    public static Message.Label label(MessageKind kind, MessageType type) {
        return new Message.Label(kind, type.name(), type.validation());
    }
}
