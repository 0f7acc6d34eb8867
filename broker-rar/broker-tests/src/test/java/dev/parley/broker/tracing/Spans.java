package dev.parley.broker.tracing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.tracing.OpenTelemetryTracing;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.util.List;

/** An OpenTelemetry SDK that keeps its spans in memory. */
public final class Spans {
    /** A context that no SDK has made, as a client in another language would give it. */
    public static final String TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";

    public static final String PARENT = "00f067aa0ba902b7";
    public static final String HEADER = "00-" + TRACE + "-" + PARENT + "-01";

    private final InMemorySpanExporter exporter = InMemorySpanExporter.create();

    final OpenTelemetrySdk sdk = OpenTelemetrySdk.builder()
            .setTracerProvider(SdkTracerProvider.builder()
                    .addSpanProcessor(SimpleSpanProcessor.create(exporter))
                    .build())
            .build();

    public void record(Broker broker) {
        broker.engine().transactions().traceWith(OpenTelemetryTracing.of(sdk));
    }

    /** Does the work in a span of the application's, and returns that span's trace id. */
    String in(String name, Runnable work) {
        Span span = sdk.getTracer("application").spanBuilder(name).startSpan();
        try (Scope current = span.makeCurrent()) {
            work.run();
        } finally {
            span.end();
        }
        return span.getSpanContext().getTraceId();
    }

    List<SpanData> all() {
        return exporter.getFinishedSpanItems();
    }

    /** Waits until this many spans of that name have ended. */
    List<SpanData> named(String name, int count) {
        return await().until(
                        () -> all().stream()
                                .filter(span -> span.getName().equals(name))
                                .toList(),
                        found -> found.size() == count);
    }

    public SpanData only(String name) {
        return named(name, 1).get(0);
    }

    /** Waits until these are the spans, each given as the names from its root down to it. */
    void awaitPaths(String... paths) {
        await().untilAsserted(() -> assertThat(all()).map(this::pathOf).containsExactlyInAnyOrder(paths));
    }

    static String attribute(SpanData span, String name) {
        return span.getAttributes().get(AttributeKey.stringKey(name));
    }

    static List<String> links(SpanData span) {
        return span.getLinks().stream()
                .map(link -> link.getSpanContext().getSpanId())
                .toList();
    }

    private String pathOf(SpanData span) {
        return all().stream()
                        .filter(parent -> parent.getSpanContext().getSpanId().equals(span.getParentSpanId()))
                        .map(parent -> pathOf(parent) + " > ")
                        .findFirst()
                        .orElse("")
                + span.getName();
    }
}
