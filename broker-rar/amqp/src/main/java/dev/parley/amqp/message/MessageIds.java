package dev.parley.amqp.message;

import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.UnsignedLong;

/** Converts between AMQP's four types of id and JMS's strings, which name the type in a prefix. */
final class MessageIds {
    private static final String ID = "ID:";
    private static final Pattern TYPED =
            Pattern.compile("ID:AMQP_(UUID|ULONG|BINARY|STRING|NO_PREFIX):(.*)", Pattern.DOTALL);

    private MessageIds() {}

    /** A JMSMessageID must start with "ID:". */
    static String toMessageId(Object id) {
        return id instanceof String text && !text.startsWith(ID) ? typed("NO_PREFIX", text) : toCorrelationId(id);
    }

    static String toCorrelationId(Object id) {
        if (id instanceof UUID) {
            return typed("UUID", id);
        } else if (id instanceof UnsignedLong) {
            return typed("ULONG", id);
        } else if (id instanceof Binary bytes) {
            return typed("BINARY", HexFormat.of().withUpperCase().formatHex(AmqpValues.bytesOf(bytes)));
        }
        return TYPED.matcher(id.toString()).matches() ? typed("STRING", id) : id.toString();
    }

    static Object toAmqp(String id) {
        Matcher typed = TYPED.matcher(id);
        try {
            return !typed.matches()
                    ? id
                    : switch (typed.group(1)) {
                        case "UUID" -> UUID.fromString(typed.group(2));
                        case "ULONG" -> UnsignedLong.valueOf(typed.group(2));
                        case "BINARY" -> new Binary(HexFormat.of().parseHex(typed.group(2)));
                        default -> typed.group(2);
                    };
        } catch (IllegalArgumentException notOfThatType) {
            return id;
        }
    }

    private static String typed(String type, Object value) {
        return ID + "AMQP_" + type + ":" + value;
    }
}
