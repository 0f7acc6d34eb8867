package dev.parley.engine.transaction;

import dev.parley.OutgoingMessage;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.message.Received;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.trace.TraceContext;
import dev.parley.engine.trace.TraceSpan;
import dev.parley.engine.trace.TracedDestination;
import dev.parley.engine.trace.TracedMessage;
import dev.parley.engine.trace.Tracing;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** Gives what one transaction sends its span and its trace context. There is none while tracing is off. */
final class TracedSends {
    private final Tracing tracing;

    /** By dialog. An answer with no current span stays in the trace of the message that it answers. */
    private final Map<UUID, TraceContext> lastReceived = new HashMap<>();

    TracedSends(Tracing tracing) {
        this.tracing = tracing;
    }

    void received(Received message) {
        TraceContext context = TracedMessage.of(message).context();
        if (context != null) {
            lastReceived.put(message.dialog().handle(), context);
        }
    }

    /** A send on several dialogs is one span, which is named after the first. */
    void send(List<ConversationEndpoint.Terms> dialogs, String type, Content content, Consumer<Content> statement) {
        ConversationEndpoint.Terms first = dialogs.get(0);
        TracedMessage message = TracedMessage.outgoing(
                        type, Envelope.of(content).headers(), dialogs.size() == 1 ? first.conversation() : null)
                .orContext(tracing.current().isPresent() ? null : lastReceived.get(first.handle()));
        inSpan(
                TracedDestination.ofService(first.farService()),
                message,
                context ->
                        statement.accept(context.map(own -> own.addTo(content)).orElse(content)));
    }

    void post(TracedDestination to, OutgoingMessage message, Consumer<OutgoingMessage> statement) {
        inSpan(
                to,
                TracedMessage.outgoing(message.type(), message.headers(), null),
                context ->
                        statement.accept(context.map(own -> own.addTo(message)).orElse(message)));
    }

    /** A reminder has no span of its own, and belongs to the span that sets it. */
    OutgoingMessage reminder(OutgoingMessage body) {
        return tracing.current().map(context -> context.addTo(body)).orElse(body);
    }

    /** The headers of the EndDialog or Error that an END may send. They too belong to the current span. */
    Map<String, Object> headersOfEnd(UUID handle) {
        return tracing.current()
                .or(() -> Optional.ofNullable(lastReceived.get(handle)))
                .map(context -> Envelope.of(context.addTo(Content.EMPTY)).headers())
                .orElse(Map.of());
    }

    private void inSpan(TracedDestination to, TracedMessage message, Consumer<Optional<TraceContext>> statement) {
        TraceSpan span = tracing.send(to, message);
        try {
            statement.accept(span.context());
        } catch (RuntimeException | Error e) {
            span.fail(e);
            throw e;
        } finally {
            span.close();
        }
    }
}
