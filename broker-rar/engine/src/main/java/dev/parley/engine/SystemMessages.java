package dev.parley.engine;

import dev.parley.DialogError;
import dev.parley.MessageKind;
import dev.parley.engine.catalog.MessageType;
import dev.parley.engine.store.Content;
import dev.parley.engine.store.Message;
import dev.parley.engine.xml.ErrorBody;

/** The messages that the broker makes. */
public final class SystemMessages {

    private SystemMessages() {}

    static boolean includes(MessageType type) {
        return type.equals(MessageType.END_DIALOG) || type.equals(MessageType.ERROR) || type.equals(MessageType.TIMER);
    }

    public static Message endDialog(long sequence, long now) {
        return new Message(sequence, label(MessageKind.END_DIALOG, MessageType.END_DIALOG), Content.EMPTY, now);
    }

    static Message timer(long now) {
        return new Message(Message.TIMER, label(MessageKind.TIMER, MessageType.TIMER), Content.EMPTY, now);
    }

    public static Message error(long sequence, DialogError error, long now) {
        Content content = new Content(ErrorBody.write(error), new byte[0]);
        return new Message(sequence, label(MessageKind.ERROR, MessageType.ERROR), content, now);
    }

    public static Message.Label label(MessageKind kind, MessageType type) {
        return new Message.Label(kind, type.name(), type.validation());
    }
}
