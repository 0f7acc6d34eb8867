package dev.parley.admin.http;

import dev.parley.BrokerException;
import dev.parley.admin.BrokerRepairs;
import dev.parley.admin.http.exchange.HttpStatusException;
import dev.parley.admin.http.exchange.Request;
import dev.parley.admin.http.exchange.Response;
import dev.parley.admin.http.exchange.Role;
import dev.parley.admin.http.repair.RepairRoutes;
import dev.parley.admin.http.view.ViewRoutes;
import dev.parley.admin.metrics.Metrics;
import dev.parley.engine.inspect.BrokerInspector;
import dev.parley.engine.store.StoreUnreachableException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers requests. A route that has been released keeps its meaning, and may only gain fields. Thread-safe. */
final class ApiRoutes {

    private static final Logger LOG = LoggerFactory.getLogger(ApiRoutes.class);
    private static final String API = "/api/v1/";
    private static final Set<Integer> UNAVAILABLE =
            Set.of(BrokerException.CLOSED, BrokerException.STORE_FAILED, BrokerException.OUTCOME_UNKNOWN);
    private static final Set<Integer> BUSY = Set.of(BrokerException.LOCK_TIMEOUT, BrokerException.DEADLOCK);

    private final RequestAuthenticator authenticator;

    private final RepairRoutes repairs;
    private final Map<String, ViewRoutes.Handler> getHandlers;
    private final Map<String, String> repairNames = new HashMap<>();

    ApiRoutes(HttpOptions options, BrokerInspector broker, BrokerRepairs brokerRepairs, Metrics metrics) {
        authenticator = new RequestAuthenticator(options);
        repairs = new RepairRoutes(brokerRepairs);
        repairs.names().forEach(name -> repairNames.put(API + "repairs/" + name, name));
        getHandlers = ViewRoutes.of(API, broker, metrics, options.traceUrl());
    }

    /** Whether a request, of which only the head has come, is an admin's and brings a message's body. It does not block. */
    boolean isUpload(Request head) {
        try {
            authenticator.requireOwnHost(head);
            return RepairRoutes.RESEND.equals(repairNames.get(head.path())) && authenticator.roleOf(head) == Role.ADMIN;
        } catch (HttpStatusException refused) {
            return false;
        }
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
        ViewRoutes.Handler handler = getHandlers.get(request.path());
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
