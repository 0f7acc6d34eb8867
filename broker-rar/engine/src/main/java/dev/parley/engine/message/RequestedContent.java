package dev.parley.engine.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.engine.sql.RequestedMessage;
import dev.parley.engine.sql.RequestedPost;
import dev.parley.engine.xml.BodyEncoding;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the envelope of a message that SQL has asked for. */
public final class RequestedContent {

    /** Keeps the headers of a message that is set aside because they cannot be read. */
    private static final String UNREAD_HEADERS = JmsHeaders.DEAD_LETTER + "Headers";

    private RequestedContent() {}

    /** Refuses headers that cannot be read. */
    public static Envelope envelopeOf(RequestedMessage message, @Nullable String groupKey) {
        String json = message.headers();
        return envelope(message, json == null ? Map.of() : JsonHeaders.read(json), groupKey);
    }

    /** As {@link #envelopeOf}, but keeps headers that cannot be read as one text. */
    public static Envelope wholeEnvelopeOf(RequestedMessage message, @Nullable String groupKey) {
        try {
            return envelopeOf(message, groupKey);
        } catch (BrokerException unreadable) {
            return envelope(message, Map.of(UNREAD_HEADERS, requireNonNull(message.headers())), groupKey);
        }
    }

    private static Envelope envelope(RequestedMessage message, Map<String, Object> headers, @Nullable String groupKey) {
        Envelope envelope = new Envelope(message.text() ? BodyEncoding.textIn(UTF_8) : BodyEncoding.BYTES, headers);
        return groupKey == null ? envelope : envelope.withHeaders(Map.of(RequestedPost.GROUP_HEADER, groupKey));
    }
}
