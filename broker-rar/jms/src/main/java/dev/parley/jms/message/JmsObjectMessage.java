package dev.parley.jms.message;

import dev.parley.OutgoingMessage;
import dev.parley.jms.support.JmsErrors;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.ObjectMessage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A message that holds a serialised snapshot of an object. */
public final class JmsObjectMessage extends JmsMessage implements ObjectMessage {
    private byte[] serialised;
    private AllowedClasses classes;

    public JmsObjectMessage() {
        this(new byte[0], AllowedClasses.ANY);
    }

    public JmsObjectMessage(byte[] serialised, AllowedClasses classes) {
        this.serialised = serialised;
        this.classes = classes;
    }

    @Override
    public void setObject(@Nullable Serializable object) throws JMSException {
        requireWritable();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        if (object != null) {
            try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
                out.writeObject(object);
            } catch (IOException e) {
                throw JmsErrors.causedBy(
                        e,
                        new MessageFormatException(
                                "The " + object.getClass().getName() + " cannot be serialised: " + e));
            }
        }
        serialised = bytes.toByteArray();
        classes = AllowedClasses.ANY;
    }

    @Override
    public @Nullable Serializable getObject() throws JMSException {
        return serialised.length == 0 ? null : classes.read(serialised);
    }

    @Override
    void eraseBody() {
        serialised = new byte[0];
    }

    @Override
    @Nullable
    Object body() throws JMSException {
        return getObject();
    }

    @Override
    OutgoingMessage payload(String type) {
        return BodyKind.OBJECT.mark(OutgoingMessage.of(type, serialised));
    }
}
