package dev.parley.jms.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.engine.message.JmsHeaders;
import dev.parley.jms.support.JmsErrors;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The message properties that instruct Artemis. As there, they stay on the message and apply again when it is forwarded. */
public final class ArtemisProperties {

    private static final String SCHEDULED_DELIVERY = "_AMQ_SCHED_DELIVERY";
    private static final String DUPLICATE_ID = "_AMQ_DUPL_ID";
    private static final String LAST_VALUE = "_AMQ_LVQ_NAME";
    private static final Map<String, String> SYNONYMS =
            Map.of("_AMQ_GROUP_ID", JmsHeaders.GROUP_ID, "_AMQ_GROUP_SEQUENCE", JmsHeaders.GROUP_SEQUENCE);
    private static final Set<String> STREAMS =
            Set.of("JMS_AMQ_InputStream", "JMS_AMQ_OutputStream", "JMS_AMQ_SaveStream");

    /** The length of the longest deduplication key. Artemis has no such limit. */
    private static final int LONGEST_KEY = 256;

    private ArtemisProperties() {}

    /** The milliseconds from now until the message's scheduled delivery; 0 if it has none, or that time has passed. */
    public static long delayOf(Message message, long now) throws JMSException {
        Object time = message.getObjectProperty(SCHEDULED_DELIVERY);
        if (time == null) {
            return 0;
        }
        try {
            long due = time instanceof Number number ? number.longValue() : Long.parseLong(time.toString());
            return Math.max(due, now) - now;
        } catch (NumberFormatException e) {
            throw JmsErrors.causedBy(
                    e,
                    new MessageFormatException(
                            "Property '%s' is '%s'. Give the time of delivery in milliseconds since 1970."
                                    .formatted(SCHEDULED_DELIVERY, time)));
        }
    }

    public static void requireFitForDialog(Message message) throws JMSException {
        if (message.getObjectProperty(DUPLICATE_ID) != null) {
            throw new MessageFormatException("Property '" + DUPLICATE_ID
                    + "' is for queues and topics, as a dialog delivers each send once. Leave it out.");
        }
    }

    static @Nullable String deduplicationKeyOf(Message message) throws JMSException {
        String id = message.getStringProperty(DUPLICATE_ID);
        return id == null || (!id.isEmpty() && id.length() <= LONGEST_KEY)
                ? id
                : UUID.nameUUIDFromBytes(id.getBytes(UTF_8)).toString();
    }

    /** Adds the standard header for each of Artemis's synonyms, and refuses a property that Parley cannot honour. */
    static void translate(Map<String, @Nullable Object> headers) throws MessageFormatException {
        if (headers.get(LAST_VALUE) != null) {
            throw new MessageFormatException(
                    "Property '" + LAST_VALUE
                            + "' asks for a last-value queue, which Parley does not support. Leave it out, and have the consumer skip outdated messages.");
        }
        SYNONYMS.forEach((synonym, standard) -> {
            if (headers.containsKey(synonym)) {
                headers.putIfAbsent(standard, headers.get(synonym));
            }
        });
    }

    static void refuseStream(String property) throws MessageFormatException {
        if (STREAMS.contains(property)) {
            throw new MessageFormatException(
                    "Property '" + property
                            + "' asks for a streamed body, which Parley does not support. Use writeBytes and readBytes of a BytesMessage.");
        }
    }
}
