package dev.parley.jms.message;

import dev.parley.OutgoingMessage;
import jakarta.jms.JMSException;
import jakarta.jms.TextMessage;
import org.jspecify.annotations.Nullable;

/** A message whose body is a string. */
public final class JmsTextMessage extends JmsMessage implements TextMessage {
    private @Nullable String text;

    public JmsTextMessage(@Nullable String text) {
        this.text = text;
    }

    @Override
    public void setText(@Nullable String text) throws JMSException {
        requireWritable();
        this.text = text;
    }

    @Override
    public @Nullable String getText() {
        return text;
    }

    @Override
    void eraseBody() {
        text = null;
    }

    @Override
    @Nullable
    Object body() {
        return text;
    }

    @Override
    OutgoingMessage payload(String type) {
        return text == null
                ? BodyKind.NULL_TEXT.mark(OutgoingMessage.of(type))
                : BodyKind.TEXT.mark(OutgoingMessage.of(type, text));
    }
}
