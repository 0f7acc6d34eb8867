package dev.parley.wildfly.extension.move;

import dev.parley.wildfly.spi.MessageImport;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.activemq.artemis.api.core.ActiveMQBuffer;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.apache.activemq.artemis.jms.client.ActiveMQMessage;
import org.apache.activemq.artemis.reader.MessageUtil;
import org.jspecify.annotations.Nullable;

/** Reads a message in Artemis's own form as a JMS message, without deserializing anything. */
final class ArtemisMessages {
    /** A body is copied several times on its way to the store. */
    private static final long LARGEST_BODY = Runtime.getRuntime().maxMemory() / 8;

    /** Artemis writes a destination with the prefix of its current client, that of its first, or both. */
    private static final Pattern REPLY_TO = Pattern.compile(
            "(?:((?:temp-)?(?:queue|topic))://)?(?:jms\\.((?:temp)?(?:queue|topic))\\.)?(.+)", Pattern.DOTALL);

    private ArtemisMessages() {}

    static void add(ClientMessage core, MessageImport.Target target) throws JMSException, ActiveMQException {
        if (core.getBodySize() > LARGEST_BODY) {
            throw new MessageFormatException(
                    "Its %d bytes are over an eighth of this JVM's heap. Raise -Xmx in JAVA_OPTS."
                            .formatted(core.getBodySize()));
        }
        boolean isJms = core.getType() >= ClientMessage.OBJECT_TYPE && core.getType() <= ClientMessage.STREAM_TYPE;
        if (!isJms) {
            core.setType(core.getBodySize() > 0 ? ClientMessage.BYTES_TYPE : ClientMessage.DEFAULT_TYPE);
        }
        ActiveMQMessage message = ActiveMQMessage.createMessage(core, null);
        message.doBeforeReceive();
        byte[] serialised = core.getType() == ClientMessage.OBJECT_TYPE ? serialisedIn(core.getBodyBuffer()) : null;
        target.add(message, serialised, replyTo(core));
    }

    static String idOf(ClientMessage core) {
        return core.getUserID() == null ? String.valueOf(core.getMessageID()) : "ID:" + core.getUserID();
    }

    /** The body is a length and that many bytes, or nothing for a null object. */
    private static byte[] serialisedIn(ActiveMQBuffer body) {
        body.resetReaderIndex();
        if (body.readableBytes() == 0) {
            return new byte[0];
        }
        byte[] serialised = new byte[body.readInt()];
        body.readBytes(serialised);
        return serialised;
    }

    private static MessageImport.@Nullable ReplyTo replyTo(ClientMessage core) {
        Matcher parts = REPLY_TO.matcher(Objects.toString(MessageUtil.getJMSReplyTo(core), ""));
        if (!parts.matches()) {
            return null;
        }
        String kind = Objects.toString(parts.group(1), "") + Objects.toString(parts.group(2), "");
        return new MessageImport.ReplyTo(parts.group(3), kind.contains("topic"), kind.contains("temp"));
    }
}
