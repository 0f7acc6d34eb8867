package dev.parley.engine.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.parley.BrokerException;
import dev.parley.engine.listing.Lookup;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Span;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The keys by which the stores index a queued message: hashes of two of its headers. Part of the stored format.
 *
 * <p>An id that names the message's own handle gets no key, so the usual JMS message costs no index entry.
 */
public record HeaderKeys(
        @Nullable Long correlation, @Nullable Long id) {

    public static final String CORRELATION_ID = "JMSCorrelationID";
    public static final String MESSAGE_ID = "JMSMessageID";
    public static final HeaderKeys NONE = new HeaderKeys(null, null);

    private static final Pattern NAMES_A_PLACE =
            Pattern.compile("ID:(\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})(?::(-?\\d{1,18}))?");

    /** The keys of a message that is stored in this place. */
    public static HeaderKeys of(MessageBox box, UUID handle, long sequence, Content content) {
        if (box != MessageBox.QUEUE || content.envelope().length <= 1) {
            return NONE;
        }
        Map<String, Object> headers;
        try {
            headers = Envelope.of(content).headers();
        } catch (BrokerException damaged) {
            // The message must still be stored. Its reader is told of the damage.
            return NONE;
        }
        Optional<Span> own = Optional.of(new Span(box, handle, sequence, sequence));
        return new HeaderKeys(
                headers.get(CORRELATION_ID) instanceof String correlation ? keyOf(correlation) : null,
                headers.get(MESSAGE_ID) instanceof String id && !placeIn(id).equals(own) ? keyOf(id) : null);
    }

    /** The id of a plain message that is stored under this handle. */
    public static String idOf(UUID handle) {
        return "ID:" + handle;
    }

    /** The id of a message whose sender gave it none. */
    public static String idOf(UUID handle, long sequence) {
        return idOf(handle) + ":" + sequence;
    }

    /** Finds the messages that have any of these correlation ids or message ids. */
    public static Lookup lookUp(Set<String> correlationIds, Set<String> messageIds) {
        return new Lookup(
                correlationIds.stream().map(HeaderKeys::keyOf).collect(toSet()),
                messageIds.stream().map(HeaderKeys::keyOf).collect(toSet()),
                messageIds.stream().flatMap(id -> placeIn(id).stream()).collect(toSet()));
    }

    private static long keyOf(String value) {
        return UUID.nameUUIDFromBytes(value.getBytes(UTF_8)).getLeastSignificantBits();
    }

    private static Optional<Span> placeIn(String id) {
        Matcher parts = NAMES_A_PLACE.matcher(id);
        if (!parts.matches()) {
            return Optional.empty();
        }
        long sequence = parts.group(2) == null ? 0 : Long.parseLong(parts.group(2));
        return Optional.of(new Span(MessageBox.QUEUE, UUID.fromString(parts.group(1)), sequence, sequence));
    }
}
