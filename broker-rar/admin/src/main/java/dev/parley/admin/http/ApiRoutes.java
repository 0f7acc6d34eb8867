package dev.parley.admin.http;

import dev.parley.BrokerException;
import dev.parley.admin.BrokerRepairs;
import dev.parley.admin.CatalogInfo;
import dev.parley.admin.metrics.Metrics;
import dev.parley.engine.inspect.BrokerInspector;
import dev.parley.engine.inspect.MetricsSnapshot;
import dev.parley.engine.model.DiskSpace;
import dev.parley.engine.store.StoreUnreachableException;
import dev.parley.engine.view.Views;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers requests. A route that has been released keeps its meaning, and may only gain fields. Thread-safe. */
final class ApiRoutes {

    private static final Logger LOG = LoggerFactory.getLogger(ApiRoutes.class);
    private static final String API = "/api/v1/";
    private static final Set<Integer> UNAVAILABLE =
            Set.of(BrokerException.CLOSED, BrokerException.STORE_FAILED, BrokerException.OUTCOME_UNKNOWN);
    private static final Set<Integer> BUSY = Set.of(BrokerException.LOCK_TIMEOUT, BrokerException.DEADLOCK);

    private interface GetHandler {
        Response answer(Request request, Role role);
    }

    private final RequestAuthenticator authenticator;
    private final Views views;
    private final RepairRoutes repairs;
    private final Map<String, GetHandler> getHandlers = new HashMap<>();
    private final Map<String, String> repairNames = new HashMap<>();

    ApiRoutes(
            RequestAuthenticator authenticator, BrokerInspector broker, BrokerRepairs brokerRepairs, Metrics metrics) {
        this.authenticator = authenticator;
        views = broker.views();
        repairs = new RepairRoutes(brokerRepairs);
        repairs.names().forEach(name -> repairNames.put(API + "repairs/" + name, name));
        addViews(CatalogApiViews.of(views));
        addViews(DialogApiViews.of(views));
        addViews(WorkApiViews.of(views));
        addViews(HealthApiViews.of(broker, metrics));
        getHandlers.put(API + "broker", (request, role) -> broker(metrics.snapshot(), role));
        getHandlers.put(API + "group", this::group);
        getHandlers.put("/metrics", (request, role) -> HealthApiViews.prometheus(metrics));
        getHandlers.put("/health", (request, role) -> HealthApiViews.health(metrics));
    }

    /** @param progress takes the reports of a long repair, and throws to stop it */
    Response answer(Request request, Consumer<Object> progress) {
        try {
            authenticator.requireOwnHost(request);
            Optional<Response> file =
                    request.method().equals("GET") ? ConsoleFiles.find(request.path()) : Optional.empty();
            return file.orElseGet(() -> route(request, authenticator.roleOf(request), progress));
        } catch (HttpStatusException refusal) {
            return Response.error(refusal.status(), String.valueOf(refusal.getMessage()));
        } catch (BrokerException e) {
            return Response.error(statusOf(e), String.valueOf(e.getMessage()));
        } catch (RuntimeException | Error e) {
            LOG.error("Could not answer {}.", request, e);
            return Response.error(500, "Parley could not answer. Its log says why.");
        }
    }

    private Response route(Request request, Role role, Consumer<Object> progress) {
        GetHandler handler = getHandlers.get(request.path());
        if (handler != null) {
            return request.method().equals("GET") ? handler.answer(request, role) : needs("GET");
        }
        String repair = repairNames.get(request.path());
        if (repair != null) {
            return request.method().equals("POST") ? repairs.answer(repair, request, role, progress) : needs("POST");
        }
        Set<String> known = new TreeSet<>(getHandlers.keySet());
        known.addAll(repairNames.keySet());
        throw new HttpStatusException(404, "There is no such route. Use one of " + known + ".");
    }

    private void addViews(Map<String, ApiView<?>> more) {
        more.forEach((name, view) -> getHandlers.put(API + "views/" + name, view::answer));
    }

    private Response broker(MetricsSnapshot figures, Role role) {
        CatalogInfo catalog = views.catalog();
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
        return Response.json(200, fields);
    }

    private Response group(Request request, Role role) {
        UUID id = RequestArguments.ofQuery(request, Set.of("id")).requiredId("id");
        return Response.json(200, GroupDetails.of(views, id, role));
    }

    private static Response needs(String method) {
        return Response.error(405, "This route takes only " + method + ".").with("Allow", method);
    }

    private static int statusOf(BrokerException refusal) {
        if (refusal instanceof StoreUnreachableException || UNAVAILABLE.contains(refusal.errorNumber())) {
            return 503;
        }
        return BUSY.contains(refusal.errorNumber()) ? 409 : 400;
    }
}
