package dev.parley;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A message to send, with optional headers. Immutable. */
public final class OutgoingMessage {

    private static final int NULL_BODY = 8433;

    private final String type;
    private final byte[] body;
    private final boolean text;
    private final Map<String, Object> headers;

    private OutgoingMessage(String type, byte[] body, boolean text, Map<String, Object> headers) {
        this.type = requireNonNull(type, "type");
        this.body = body;
        this.text = text;
        this.headers = headers;
    }

    /** A message with no body. */
    public static OutgoingMessage of(String type) {
        return new OutgoingMessage(type, new byte[0], false, Map.of());
    }

    /**
     * A message whose body is text. It is written as UTF-8 and read as such, whatever an XML declaration in it says.
     *
     * @throws BrokerException 8433 if the text is null, 8402 if it holds half of a surrogate pair
     */
    public static OutgoingMessage of(String type, String text) {
        return new OutgoingMessage(type, wellFormed(present(type, text), "The text of a message"), true, Map.of());
    }

    /**
     * A message whose body is a copy of these bytes.
     *
     * @throws BrokerException 8433 if the body is null
     */
    public static OutgoingMessage of(String type, byte[] body) {
        return new OutgoingMessage(type, present(type, body).clone(), false, Map.of());
    }

    /**
     * This message with one header added or replaced.
     *
     * @param value a Boolean, Byte, Short, Integer, Long, Float, Double or String
     * @throws BrokerException 8402 for any other value, or an empty name
     */
    public OutgoingMessage withHeader(String name, Object value) {
        if (name.isEmpty()) {
            throw new BrokerException(BrokerException.INVALID_ARGUMENT, "A header needs a name; this one is empty.");
        }
        wellFormed(name, "The name of a header");
        if (value instanceof String string) {
            wellFormed(string, "Header '" + name + "'");
        } else if (!isPrimitive(value)) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT,
                    "Header '%s' is %s. Use a Boolean, Byte, Short, Integer, Long, Float, Double or String."
                            .formatted(
                                    name,
                                    value == null
                                            ? "null"
                                            : "a " + value.getClass().getName()));
        }
        Map<String, Object> more = new LinkedHashMap<>(headers);
        more.put(name, value);
        return new OutgoingMessage(type, body, text, Collections.unmodifiableMap(more));
    }

    /** The name of the message type. */
    public String type() {
        return type;
    }

    /** A copy of the body. */
    public byte[] body() {
        return body.clone();
    }

    /** Whether the body was given as a string, and so is known to be UTF-8. */
    public boolean isText() {
        return text;
    }

    /** The headers, in the order added. Unmodifiable. */
    public Map<String, Object> headers() {
        return headers;
    }

    private static boolean isPrimitive(@Nullable Object value) {
        return value instanceof Boolean
                || value instanceof Byte
                || value instanceof Short
                || value instanceof Integer
                || value instanceof Long
                || value instanceof Float
                || value instanceof Double;
    }

    private static <T> T present(String type, @Nullable T body) {
        if (body == null) {
            throw new BrokerException(
                    NULL_BODY, "The body of a '" + type + "' message is null. To send none, give the type alone.");
        }
        return body;
    }

    // String.getBytes would silently turn half a surrogate pair into '?'.
    private static byte[] wellFormed(String text, String what) {
        for (int at = 0; at < text.length(); at++) {
            if (Character.isSurrogate(text.charAt(at))) {
                if (Character.isBmpCodePoint(text.codePointAt(at))) {
                    throw new BrokerException(
                            BrokerException.INVALID_ARGUMENT,
                            "%s has half of a surrogate pair at index %d, which UTF-8 cannot hold. Cut strings between characters."
                                    .formatted(what, at));
                }
                at++;
            }
        }
        return text.getBytes(UTF_8);
    }
}
