package dev.parley.admin.http.view;

import dev.parley.admin.CatalogInfo;
import dev.parley.admin.http.exchange.Request;
import dev.parley.admin.http.exchange.Response;
import dev.parley.admin.http.exchange.Role;
import dev.parley.admin.metrics.Metrics;
import dev.parley.engine.inspect.BrokerInspector;
import dev.parley.engine.inspect.MetricsSnapshot;
import dev.parley.engine.model.DiskSpace;
import dev.parley.engine.monitor.ClientFigures;
import dev.parley.engine.view.Subscriptions;
import dev.parley.engine.view.Views;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The routes that change nothing. */
public final class ViewRoutes {

    /** Answers a GET. */
    public interface Handler {
        Response answer(Request request, Role role);
    }

    private ViewRoutes() {}

    /** By their paths. {@code api} starts all but those that monitoring expects at the root. */
    public static Map<String, Handler> of(
            String api, BrokerInspector broker, Metrics metrics, Optional<String> traceUrl) {
        Views views = broker.views();
        FailureApiViews failures = new FailureApiViews(views);
        MessageRoutes messages = new MessageRoutes(views);
        Map<String, Handler> routes = new HashMap<>();
        Stream.of(
                        CatalogApiViews.of(views),
                        DialogApiViews.of(views),
                        WorkApiViews.of(views),
                        ClientApiViews.of(views),
                        HealthApiViews.of(broker, metrics),
                        TopicApiViews.of(new Subscriptions(views)),
                        failures.views())
                .forEach(some -> some.forEach((name, view) -> routes.put(api + "views/" + name, view::answer)));
        routes.put(api + "views/failures", failures::failures);
        routes.put(api + "broker", (request, role) -> broker(views.catalog(), metrics.snapshot(), role, traceUrl));
        routes.put(api + "group", (request, role) -> GroupDetails.answer(views, request, role));
        routes.put(api + "message", messages::message);
        routes.put(api + "body", messages::body);
        routes.put("/metrics", (request, role) -> HealthApiViews.prometheus(metrics));
        routes.put("/health", (request, role) -> HealthApiViews.health(metrics));
        return Map.copyOf(routes);
    }

    /** The findings with all the options of {@code diagnose}, for a caller in this process. */
    public static Handler diagnosis(BrokerInspector broker) {
        return HealthApiViews.diagnosis(broker)::answer;
    }

    private static Response broker(CatalogInfo catalog, MetricsSnapshot figures, Role role, Optional<String> traceUrl) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("instance", catalog.brokerInstance());
        fields.put("enabled", catalog.isBrokerEnabled());
        fields.put("role", role);
        fields.put("endpoints", figures.endpoints());
        fields.put("transmissionDepth", figures.transmission().depth());
        fields.put("transmissionBytes", figures.transmission().use().held().bytes());
        fields.put(
                "transmissionQuotaUsed",
                ApiTable.plain(figures.transmission().use().share()));
        fields.put("diskFreeBytes", figures.disk().map(DiskSpace::free).orElse(null));
        fields.put(
                "amqpConsumers",
                figures.clients().map(ClientFigures::consumersByQueue).orElse(null));
        if (role == Role.ADMIN) {
            fields.put("traceUrl", traceUrl.orElse(null));
        }
        return Response.json(200, fields);
    }
}
