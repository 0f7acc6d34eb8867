package dev.parley.runtime.tracing;

import dev.parley.engine.trace.TraceContext;
import dev.parley.engine.trace.TraceSpan;
import dev.parley.engine.trace.TracedDestination;
import dev.parley.engine.trace.TracedMessage;
import dev.parley.engine.trace.Tracing;
import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes spans by OpenTelemetry's conventions for messaging. Thread-safe. */
public final class OpenTelemetryTracing implements Tracing {
    private final Supplier<OpenTelemetry> source;
    private volatile @Nullable Tracer tracer;

    private OpenTelemetryTracing(Supplier<OpenTelemetry> source) {
        this.source = source;
    }

    public static Tracing of(OpenTelemetry openTelemetry) {
        return new OpenTelemetryTracing(() -> openTelemetry);
    }

    /** The global instance is asked for only by the first span, since a program cannot set it after that. */
    static Tracing ofGlobal() {
        return new OpenTelemetryTracing(GlobalOpenTelemetry::get);
    }

    @Override
    public Optional<TraceContext> current() {
        return TraceContexts.of(Span.current());
    }

    @Override
    public TraceSpan send(TracedDestination to, TracedMessage message) {
        SpanBuilder span = builder("send", SpanKind.PRODUCER, to).setAllAttributes(attributesOf(message));
        SpanContext current = Span.current().getSpanContext();
        SpanContext carried = TraceContexts.of(message);
        if (carried.isValid() && !current.isValid()) {
            span.setParent(contextOf(carried));
        } else if (carried.isValid() && !carried.getTraceId().equals(current.getTraceId())) {
            span.addLink(carried);
        }
        return new OpenTelemetrySpan(span.startSpan(), Scope.noop());
    }

    @Override
    @SuppressWarnings("MustBeClosedChecker") // The result closes the scope.
    public TraceSpan process(TracedDestination from, List<TracedMessage> messages) {
        Span span = consuming(builder("process", SpanKind.CONSUMER, from), messages, Context.root());
        return new OpenTelemetrySpan(span, span.makeCurrent());
    }

    @Override
    public void received(TracedDestination from, List<TracedMessage> messages, long startedAt) {
        Instant now = Instant.now();
        SpanBuilder span = builder("receive", SpanKind.CLIENT, from)
                .setStartTimestamp(now.minusNanos(System.nanoTime() - startedAt));
        consuming(span, messages, Context.current()).end(now);
    }

    /** With no span in {@code ambient}, the parent is the first message's context, if all that have one share a trace. */
    private static Span consuming(SpanBuilder span, List<TracedMessage> messages, Context ambient) {
        List<SpanContext> carried = new ArrayList<>();
        for (TracedMessage message : messages) {
            SpanContext context = TraceContexts.of(message);
            if (context.isValid()) {
                carried.add(context);
                span.addLink(context, attributesOf(message));
            }
        }
        boolean continuesTrace = !Span.fromContext(ambient).getSpanContext().isValid()
                && carried.stream().map(SpanContext::getTraceId).distinct().count() == 1;
        span.setParent(continuesTrace ? contextOf(carried.get(0)) : ambient);
        TracedMessage first = messages.get(0);
        if (messages.size() == 1) {
            span.setAllAttributes(attributesOf(first));
        } else {
            span.setAttribute("messaging.batch.message_count", messages.size());
        }
        return span.setAttribute("parley.group", String.valueOf(first.group())).startSpan();
    }

    private SpanBuilder builder(String operation, SpanKind kind, TracedDestination destination) {
        SpanBuilder span = tracer().spanBuilder(
                        destination.temporary() ? operation : operation + " " + destination.name())
                .setSpanKind(kind)
                .setAttribute("messaging.system", "parley")
                .setAttribute("messaging.operation.name", operation)
                .setAttribute("messaging.operation.type", operation)
                .setAttribute("messaging.destination.name", destination.name());
        return destination.temporary() ? span.setAttribute("messaging.destination.temporary", true) : span;
    }

    private static Attributes attributesOf(TracedMessage message) {
        AttributesBuilder attributes = Attributes.builder().put("parley.message.type", message.type());
        if (message.id() != null) {
            attributes.put("messaging.message.id", message.id());
        }
        if (message.conversation() != null) {
            attributes.put("messaging.message.conversation_id", message.conversation());
        }
        return attributes.build();
    }

    private static Context contextOf(SpanContext parent) {
        return Context.root().with(Span.wrap(parent));
    }

    private Tracer tracer() {
        Tracer known = tracer;
        if (known == null) {
            known = source.get().getTracer("dev.parley");
            tracer = known;
        }
        return known;
    }
}
