package dev.parley.engine.trace;

import dev.parley.BrokerException;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.message.JmsHeaders;
import dev.parley.engine.message.Received;
import dev.parley.engine.model.Content;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * All that a span may say of a message.
 *
 * @param id its JMSMessageID, if it has one
 * @param conversation its dialog's conversation id or, for a one-way message, its JMSCorrelationID
 * @param group the conversation group in which it was received
 * @param context the one that it carries
 */
public record TracedMessage(
        String type,
        @Nullable String id,
        @Nullable String conversation,
        @Nullable UUID group,
        @Nullable TraceContext context) {

    public static TracedMessage of(Received received) {
        DialogFacts dialog = received.dialog();
        return of(
                received.message().label().type(),
                readableHeaders(received.message().content()),
                dialog.isPlain() ? null : dialog.conversation(),
                received.group());
    }

    public static List<TracedMessage> of(List<Received> received) {
        return received.stream().map(TracedMessage::of).toList();
    }

    /** For a message that is about to be sent. {@code conversation} is null unless it goes on one dialog. */
    public static TracedMessage outgoing(String type, Map<String, Object> headers, @Nullable UUID conversation) {
        return of(type, headers, conversation, null);
    }

    /** With this context, unless it has one of its own. */
    public TracedMessage orContext(@Nullable TraceContext other) {
        return context == null ? new TracedMessage(type, id, conversation, group, other) : this;
    }

    private static TracedMessage of(
            String type, Map<String, Object> headers, @Nullable UUID conversation, @Nullable UUID group) {
        return new TracedMessage(
                type,
                JmsHeaders.text(headers, JmsHeaders.MESSAGE_ID),
                conversation == null ? JmsHeaders.text(headers, JmsHeaders.CORRELATION_ID) : conversation.toString(),
                group,
                TraceContext.in(headers).orElse(null));
    }

    /** Damaged headers fail only an application that reads them, with tracing as without. */
    private static Map<String, Object> readableHeaders(Content content) {
        try {
            return Envelope.of(content).headers();
        } catch (BrokerException damaged) {
            return Map.of();
        }
    }
}
