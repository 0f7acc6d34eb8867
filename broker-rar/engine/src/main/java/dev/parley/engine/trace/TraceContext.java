package dev.parley.engine.trace;

import dev.parley.OutgoingMessage;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.model.Content;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A W3C trace context, as the two headers of a message hold it. Their form is not checked here.
 *
 * @param state empty if there is none
 */
public record TraceContext(String parent, String state) {
    public static final String PARENT = "traceparent";
    public static final String STATE = "tracestate";

    /** A message with more headers than this gets no context, so that tracing never makes a send fail. */
    private static final int FULL_ENVELOPE = Content.MAX_ENVELOPE_SIZE - (4 << 10);

    /** What W3C asks every system to pass on. A longer state is left out. */
    private static final int LONGEST_STATE = 512;

    public static Optional<TraceContext> in(Map<String, Object> headers) {
        return headers.get(PARENT) instanceof String parent
                ? Optional.of(new TraceContext(parent, headers.get(STATE) instanceof String state ? state : ""))
                : Optional.empty();
    }

    /** The content with this context in place of any other. */
    public Content addTo(Content content) {
        if (content.envelope().length > FULL_ENVELOPE) {
            return content;
        }
        Envelope envelope = Envelope.of(content);
        return envelope.withHeaders(replacing(envelope.headers())).around(content.body());
    }

    /** The message with this context in place of any other. */
    public OutgoingMessage addTo(OutgoingMessage message) {
        if (Envelope.of(message).encode().length > FULL_ENVELOPE) {
            return message;
        }
        OutgoingMessage result = message;
        for (Map.Entry<String, Object> header : replacing(message.headers()).entrySet()) {
            result = result.withHeader(header.getKey(), header.getValue());
        }
        return result;
    }

    /** A state that was copied from another message is emptied, as it belongs to that message's trace. */
    private Map<String, Object> replacing(Map<String, Object> headers) {
        String kept = state.length() > LONGEST_STATE ? "" : state;
        Map<String, Object> own = new LinkedHashMap<>();
        own.put(PARENT, parent);
        if (!kept.isEmpty() || headers.containsKey(STATE)) {
            own.put(STATE, kept);
        }
        return own;
    }
}
