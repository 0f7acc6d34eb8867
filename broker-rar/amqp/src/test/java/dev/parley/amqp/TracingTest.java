package dev.parley.amqp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.parley.runtime.tracing.OpenTelemetryTracing;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import org.junit.jupiter.api.Test;

class TracingTest extends AmqpTest {
    private static final String TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";

    @Test
    void theBrokersSpansContinueTheSendersTrace() throws Exception {
        InMemorySpanExporter spans = InMemorySpanExporter.create();
        broker.engine()
                .transactions()
                .traceWith(OpenTelemetryTracing.of(keep(OpenTelemetrySdk.builder()
                        .setTracerProvider(SdkTracerProvider.builder()
                                .addSpanProcessor(SimpleSpanProcessor.create(spans))
                                .build())
                        .build())));
        JMSContext context = remote(JMSContext.AUTO_ACKNOWLEDGE);

        context.createProducer()
                .setProperty("traceparent", "00-" + TRACE + "-00f067aa0ba902b7-01")
                .send(ORDERS, "text");
        Message received = next(context.createConsumer(ORDERS));

        assertThat(spans.getFinishedSpanItems())
                .extracting(SpanData::getName, SpanData::getTraceId)
                .containsExactly(tuple("send orders", TRACE), tuple("receive orders", TRACE));
        SpanData send = spans.getFinishedSpanItems().get(0);
        assertThat(send.getParentSpanId()).isEqualTo("00f067aa0ba902b7");
        assertThat(received.getStringProperty("traceparent")).isEqualTo("00-" + TRACE + "-" + send.getSpanId() + "-01");
    }
}
