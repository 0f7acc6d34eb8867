package dev.parley.engine.message;

import dev.parley.engine.sql.RequestedPost;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The names under which JMS fields are kept among a message's typed headers. A stored format. */
public final class JmsHeaders {
    public static final String MESSAGE_ID = HeaderKeys.MESSAGE_ID;
    public static final String TIMESTAMP = "JMSTimestamp";
    public static final String CORRELATION_ID = HeaderKeys.CORRELATION_ID;
    public static final String REPLY_TO = "JMSReplyTo";
    public static final String DESTINATION = "JMSDestination";
    public static final String DELIVERY_MODE = "JMSDeliveryMode";
    public static final String TYPE = "JMSType";
    public static final String EXPIRATION = "JMSExpiration";
    public static final String DELIVERY_TIME = "JMSDeliveryTime";
    public static final String PRIORITY = "JMSPriority";

    public static final String GROUP_ID = RequestedPost.GROUP_HEADER;
    public static final String GROUP_SEQUENCE = "JMSXGroupSeq";
    public static final String DELIVERY_COUNT = "JMSXDeliveryCount";

    /** Properties with this prefix inform a receiver or instruct the provider, and are never sent on. */
    public static final String OWN = "JMS_SSB_";

    /** The prefix of the headers that record a dead letter's origin and cause. */
    public static final String DEAD_LETTER = OWN + "Dead";

    public static final String HANDLE = OWN + "Handle";
    public static final String GROUP = OWN + "Group";
    public static final String END = OWN + "End";
    public static final String ERROR = OWN + "Error";
    public static final String DEDUPLICATION_KEY = OWN + "DeduplicationKey";
    public static final String BODY = OWN + "Body";

    /** What an AMQP client has sent beside the body, so that another gets it unaltered. */
    public static final String AMQP = OWN + "Amqp";

    public static final String PERSISTENT = "PERSISTENT";
    public static final String NON_PERSISTENT = "NON_PERSISTENT";

    private static final Set<String> FIELDS = Set.of(
            MESSAGE_ID,
            TIMESTAMP,
            CORRELATION_ID,
            REPLY_TO,
            DESTINATION,
            DELIVERY_MODE,
            TYPE,
            EXPIRATION,
            DELIVERY_TIME,
            PRIORITY);

    private JmsHeaders() {}

    /** The header as a number. Zero if it is missing, or if a sender that does not use JMS gave another type. */
    public static long number(Map<String, Object> headers, String name) {
        return headers.get(name) instanceof Number number ? number.longValue() : 0;
    }

    public static @Nullable String text(Map<String, Object> headers, String name) {
        return Objects.toString(headers.get(name), null);
    }

    public static boolean isField(String name) {
        return FIELDS.contains(name);
    }

    public static boolean isSent(String property) {
        return !isField(property) && !property.startsWith(OWN) && !property.equals(DELIVERY_COUNT);
    }
}
