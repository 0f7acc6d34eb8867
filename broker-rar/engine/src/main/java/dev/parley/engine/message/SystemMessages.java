package dev.parley.engine.message;

import dev.parley.DialogError;
import dev.parley.MessageKind;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Message;
import dev.parley.engine.xml.BodyEncoding;
import dev.parley.engine.xml.ErrorBody;
import java.util.Map;

/** The messages that the broker makes. */
public final class SystemMessages {

    private static final String BY_OPERATOR = "JMS_SSB_ByOperator";

    private SystemMessages() {}

    public static boolean includes(MessageType type) {
        return type.equals(MessageType.END_DIALOG) || type.equals(MessageType.ERROR) || type.equals(MessageType.TIMER);
    }

    public static Message endDialog(long sequence, long now) {
        return new Message(sequence, label(MessageKind.END_DIALOG, MessageType.END_DIALOG), Content.EMPTY, now);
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
