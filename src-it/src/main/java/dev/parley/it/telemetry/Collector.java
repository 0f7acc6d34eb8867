package dev.parley.it.telemetry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.metrics.v1.MetricsData;
import io.opentelemetry.proto.metrics.v1.NumberDataPoint;
import io.opentelemetry.proto.trace.v1.TracesData;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/**
 * Takes OTLP over HTTP on a free loopback port, and keeps the spans and each meter's last value. {@code GET /traces} lists
 * the traces, and {@code GET /traces/ID} shows one. Thread-safe.
 */
public final class Collector implements AutoCloseable {
    private record Series(String name, Map<String, String> tags) {}

    private final HttpServer server;
    private final Queue<CollectedSpan> spans = new ConcurrentLinkedQueue<>();
    private final Map<Series, Double> meters = new ConcurrentHashMap<>();

    public Collector() {
        try {
            server =
                    HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::answer);
        server.start();
    }

    public URI address() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    }

    public List<CollectedSpan> spans() {
        return List.copyOf(spans);
    }

    /** The ids of the traces in which this conversation group has been received from. */
    public List<String> tracesOfGroup(String group) {
        return spans.stream()
                .filter(span -> group.equals(span.attributes().get("parley.group")))
                .map(CollectedSpan::trace)
                .distinct()
                .toList();
    }

    /** A line for each span of a trace, indented under its parent. One whose parent has not come is not indented. */
    public List<String> tree(String trace) {
        List<CollectedSpan> all = spans.stream()
                .filter(span -> span.trace().equals(trace))
                .sorted(Comparator.comparingLong(CollectedSpan::startedAt))
                .toList();
        List<String> ids = all.stream().map(CollectedSpan::id).toList();
        return all.stream()
                .filter(span -> !ids.contains(span.parent()))
                .flatMap(root -> lines(root, all))
                .toList();
    }

    /** The last value of a meter that has this tag. */
    public Optional<Double> meter(String name, String tag, String value) {
        return meters.entrySet().stream()
                .filter(meter -> meter.getKey().name().equals(name)
                        && value.equals(meter.getKey().tags().get(tag)))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private static Stream<String> lines(CollectedSpan span, List<CollectedSpan> all) {
        String error = span.attributes().get("error.type");
        return Stream.concat(
                Stream.of(error == null ? span.name() : span.name() + " (" + error + ")"),
                all.stream()
                        .filter(child -> child.parent().equals(span.id()))
                        .flatMap(child -> lines(child, all))
                        .map(line -> "  " + line));
    }

    /** An export request has the same encoding as the data that it carries. Logs are taken and dropped. */
    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath();
            InputStream sent = exchange.getRequestBody();
            boolean packed = "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"));
            byte[] body = (packed ? new GZIPInputStream(sent) : sent).readAllBytes();
            if (path.equals("/v1/traces")) {
                keep(TracesData.parseFrom(body));
            } else if (path.equals("/v1/metrics")) {
                keep(MetricsData.parseFrom(body));
            }
            byte[] page = String.join("\n", page(path)).getBytes(UTF_8);
            exchange.getResponseHeaders()
                    .set(
                            "Content-Type",
                            path.startsWith("/v1/") ? "application/x-protobuf" : "text/plain; charset=utf-8");
            exchange.sendResponseHeaders(200, page.length == 0 ? -1 : page.length);
            exchange.getResponseBody().write(page);
        }
    }

    private List<String> page(String path) {
        if (path.equals("/traces")) {
            return spans.stream()
                    .filter(span -> span.attributes().containsKey("parley.group"))
                    .map(span -> "trace " + span.trace() + " group "
                            + span.attributes().get("parley.group"))
                    .distinct()
                    .toList();
        }
        return path.startsWith("/traces/") ? tree(path.substring("/traces/".length())) : List.of();
    }

    private void keep(TracesData data) {
        data.getResourceSpansList().stream()
                .flatMap(resource -> resource.getScopeSpansList().stream())
                .flatMap(scope -> scope.getSpansList().stream())
                .forEach(span -> spans.add(CollectedSpan.of(span)));
    }

    private void keep(MetricsData data) {
        data.getResourceMetricsList().stream()
                .flatMap(resource -> resource.getScopeMetricsList().stream())
                .flatMap(scope -> scope.getMetricsList().stream())
                .forEach(this::keep);
    }

    private void keep(Metric metric) {
        for (NumberDataPoint point : metric.hasSum()
                ? metric.getSum().getDataPointsList()
                : metric.getGauge().getDataPointsList()) {
            meters.put(
                    new Series(metric.getName(), CollectedSpan.textOf(point.getAttributesList())),
                    point.hasAsInt() ? (double) point.getAsInt() : point.getAsDouble());
        }
    }
}
