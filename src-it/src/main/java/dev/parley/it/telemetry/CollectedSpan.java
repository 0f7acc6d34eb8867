package dev.parley.it.telemetry;

import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.trace.v1.Span;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A span as the collector got it, with its ids in hexadecimal.
 *
 * @param parent empty for the root of a trace
 * @param links the ids of the spans that it links to
 * @param attributes as text
 */
public record CollectedSpan(
        String trace,
        String id,
        String parent,
        String name,
        long startedAt,
        List<String> links,
        Map<String, String> attributes) {
    static CollectedSpan of(Span span) {
        HexFormat hex = HexFormat.of();
        return new CollectedSpan(
                hex.formatHex(span.getTraceId().toByteArray()),
                hex.formatHex(span.getSpanId().toByteArray()),
                hex.formatHex(span.getParentSpanId().toByteArray()),
                span.getName(),
                span.getStartTimeUnixNano(),
                span.getLinksList().stream()
                        .map(link -> hex.formatHex(link.getSpanId().toByteArray()))
                        .toList(),
                textOf(span.getAttributesList()));
    }

    static Map<String, String> textOf(List<KeyValue> attributes) {
        Map<String, String> texts = new TreeMap<>();
        for (KeyValue attribute : attributes) {
            AnyValue value = attribute.getValue();
            texts.put(
                    attribute.getKey(),
                    value.hasStringValue()
                            ? value.getStringValue()
                            : value.getAllFields().values().toString().replaceAll("^\\[|]$", ""));
        }
        return texts;
    }
}
