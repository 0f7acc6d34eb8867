package dev.parley.admin.http;

import dev.parley.BrokerException;
import dev.parley.admin.BrokerRepairs;
import dev.parley.admin.http.exchange.HttpStatusException;
import dev.parley.admin.http.exchange.Json;
import dev.parley.admin.http.exchange.Request;
import dev.parley.admin.http.exchange.Role;
import dev.parley.admin.http.repair.RepairRoutes;
import dev.parley.admin.http.view.ViewRoutes;
import dev.parley.admin.metrics.Metrics;
import dev.parley.engine.inspect.BrokerInspector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The routes of the HTTP API, for a caller in this process that authenticates its own users. It needs no port and no token.
 * Every refusal is a {@link BrokerException}. Thread-safe.
 */
public final class LocalApi {
    private final Map<String, ViewRoutes.Handler> views;
    private final RepairRoutes repairs;

    public LocalApi(BrokerInspector broker, BrokerRepairs brokerRepairs) {
        views = new HashMap<>(ViewRoutes.of("", broker, new Metrics(broker), Optional.empty()));
        views.put("views/findings", ViewRoutes.diagnosis(broker));
        repairs = new RepairRoutes(brokerRepairs);
    }

    /**
     * The answer of a route that changes nothing.
     *
     * @param route its path after {@code /api/v1/}
     * @param confidential whether to include what could quote a body
     */
    public byte[] read(String route, Map<String, String> arguments, boolean confidential) {
        Map<String, List<String>> query = new HashMap<>();
        arguments.forEach((name, value) -> query.put(name, List.of(value)));
        Request request = new Request("GET", route, query, Map.of(), "", "this process");
        ViewRoutes.Handler view = Optional.ofNullable(views.get(route)).orElseThrow();
        return translated(() -> view.answer(request, confidential ? Role.ADMIN : Role.READ_ONLY))
                .body();
    }

    /** Makes a repair, and returns its outcome as JSON. An interrupt stops a long one after its next commit. */
    public String repair(String name, Map<String, String> arguments, String operator) {
        return Json.line(translated(() -> repairs.run(name, arguments, operator, progress -> stopIfInterrupted())));
    }

    private static void stopIfInterrupted() {
        if (Thread.currentThread().isInterrupted()) {
            throw new BrokerException(
                    BrokerException.CLOSED,
                    "The repair was cancelled. What it has done stays done. Run it again for the rest.");
        }
    }

    private static <T> T translated(Supplier<T> route) {
        try {
            return route.get();
        } catch (HttpStatusException refusal) {
            throw new BrokerException(BrokerException.INVALID_ARGUMENT, String.valueOf(refusal.getMessage()), refusal);
        }
    }
}
