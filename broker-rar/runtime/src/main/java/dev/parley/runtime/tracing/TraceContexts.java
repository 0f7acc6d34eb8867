package dev.parley.runtime.tracing;

import dev.parley.engine.trace.TraceContext;
import dev.parley.engine.trace.TracedMessage;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Converts between a message's context and OpenTelemetry's. The form is always W3C's, as messages are stored. */
final class TraceContexts {
    private static final TextMapGetter<TraceContext> HEADERS = new TextMapGetter<>() {
        @Override
        public Iterable<String> keys(TraceContext context) {
            return List.of(TraceContext.PARENT, TraceContext.STATE);
        }

        @Override
        public @Nullable String get(@Nullable TraceContext context, String key) {
            if (context == null) {
                return null;
            }
            return key.equals(TraceContext.PARENT) ? context.parent() : context.state();
        }
    };

    private TraceContexts() {}

    /** Invalid if the message has no context, or a malformed one. */
    static SpanContext of(TracedMessage message) {
        return Span.fromContext(
                        W3CTraceContextPropagator.getInstance().extract(Context.root(), message.context(), HEADERS))
                .getSpanContext();
    }

    static Optional<TraceContext> of(Span span) {
        Map<String, Object> headers = new HashMap<>();
        W3CTraceContextPropagator.getInstance()
                .inject(Context.root().with(span), headers, (unused, name, value) -> headers.put(name, value));
        return TraceContext.in(headers);
    }
}
