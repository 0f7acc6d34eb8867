package dev.parley.runtime.tracing;

import dev.parley.engine.trace.TraceContext;
import dev.parley.engine.trace.TraceSpan;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.context.Scope;
import java.util.Optional;

/** A span, and the scope in which it is current, if it is. */
record OpenTelemetrySpan(Span span, Scope scope) implements TraceSpan {
    @Override
    public Optional<TraceContext> context() {
        return TraceContexts.of(span);
    }

    @Override
    public void fail(String errorType) {
        span.setStatus(StatusCode.ERROR).setAttribute("error.type", errorType);
    }

    @Override
    public void close() {
        scope.close();
        span.end();
    }
}
