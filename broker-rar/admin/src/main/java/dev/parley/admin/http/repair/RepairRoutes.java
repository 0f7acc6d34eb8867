package dev.parley.admin.http.repair;

import dev.parley.BrokerException;
import dev.parley.admin.BrokerRepairs;
import dev.parley.admin.http.exchange.HttpStatusException;
import dev.parley.admin.http.exchange.Json;
import dev.parley.admin.http.exchange.Request;
import dev.parley.admin.http.exchange.RequestArguments;
import dev.parley.admin.http.exchange.Response;
import dev.parley.admin.http.exchange.Role;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The repairs, which are all that the API can change. Each attempt is logged before and after it runs. Thread-safe. */
public final class RepairRoutes {

    /** The one repair whose request holds a message's body. */
    public static final String RESEND = "resend";

    static final String BODY = "body";

    /** The manual gives operators this name for the audit log of repairs, so it does not follow the package. */
    private static final Logger LOG = LoggerFactory.getLogger("dev.parley.ops.http.RepairRoutes");

    private static final String OPERATOR = "operator";
    private static final int LONGEST_NAME = 100;

    private final BrokerRepairs repairs;
    private final Map<String, Repair> byName = new HashMap<>(SingleRepairs.byName());

    /** Allows one bulk repair at a time. It occupies a worker for long, and the others must stay free for the views. */
    private final Semaphore bulkRepairs = new Semaphore(1);

    public RepairRoutes(BrokerRepairs repairs) {
        this.repairs = repairs;
        BulkMessageRepairs.byName().forEach((name, repair) -> byName.put(name, oneAtATime(repair)));
        byName.put("end-dialogs", oneAtATime(BulkDialogRepair.END_DIALOGS));
    }

    public Set<String> names() {
        return byName.keySet();
    }

    public Response answer(String name, Request request, Role role, Consumer<Object> progress) {
        requireAdminsJson(request, role);
        Repair repair = Optional.ofNullable(byName.get(name)).orElseThrow();
        Map<String, String> fields = Json.fields(request.body());
        Optional<String> body = takeBody(name, fields);
        Set<String> known = new HashSet<>(repair.arguments());
        known.add(OPERATOR);
        RequestArguments given = new RequestArguments(known, fields);
        Repair.Call call = new Repair.Call(repairs.by(operator(request, given)), given, body, progress);
        LOG.info("The admin token asks for {} with {}.", request, Json.line(fields));
        try {
            Map<String, Object> outcome = new LinkedHashMap<>(repair.act().apply(call));
            outcome.put("done", true);
            Response response = Response.json(200, outcome);
            outcome.remove(BulkMessageRepairs.REFUSAL);
            LOG.info("Finished {}: {}.", request, Json.line(outcome));
            return response;
        } catch (BrokerException | HttpStatusException e) {
            // The reason for refusing a body can quote it.
            LOG.warn(
                    "Did not finish {}: {}.",
                    request,
                    body.isPresent() ? "only the client is told why" : Json.line(e.getMessage()));
            throw e;
        }
    }

    /** Makes a repair for a caller in this process, who has checked that the operator may. Returns its outcome. */
    public Map<String, Object> run(
            String name, Map<String, String> arguments, String operator, Consumer<Object> progress) {
        Repair repair = Optional.ofNullable(byName.get(name)).orElseThrow();
        Map<String, String> fields = new HashMap<>(arguments);
        Optional<String> body = takeBody(name, fields);
        RequestArguments given = new RequestArguments(repair.arguments(), fields);
        return repair.act().apply(new Repair.Call(repairs.by(operator), given, body, progress));
    }

    private static Optional<String> takeBody(String name, Map<String, String> fields) {
        return name.equals(RESEND) ? Optional.ofNullable(fields.remove(BODY)) : Optional.empty();
    }

    private static void requireAdminsJson(Request request, Role role) {
        if (role != Role.ADMIN) {
            LOG.warn("Refused {}: it has the read-only token.", request);
            throw new HttpStatusException(403, "The read-only token cannot change anything. Use the admin token.");
        }
        if (!request.header("content-type").orElse("").matches("(?i)application/json\\s*(;.*)?")) {
            throw new HttpStatusException(415, "A repair takes JSON. Send it with 'Content-Type: application/json'.");
        }
        if (!request.query().isEmpty()) {
            throw HttpStatusException.badRequest("A repair takes no arguments in its address. Put them in the body.");
        }
    }

    /** The name is only what the client says, so what the broker knows is always kept beside it. */
    private static String operator(Request request, RequestArguments given) {
        String token = "the admin token from " + request.client();
        Optional<String> name = given.text(OPERATOR).map(String::strip);
        if (name.filter(text -> text.length() > LONGEST_NAME).isPresent()) {
            throw given.values().wrong(OPERATOR, "is too long. Give a name of at most " + LONGEST_NAME + " characters");
        }
        return name.map(text -> text + ", with " + token).orElse(token);
    }

    private Repair oneAtATime(Repair repair) {
        return new Repair(repair.arguments(), call -> {
            if (!bulkRepairs.tryAcquire()) {
                throw new HttpStatusException(
                        409,
                        "Another bulk repair is running or counting on this node. Try again when that has finished.");
            }
            try {
                return repair.act().apply(call);
            } finally {
                bulkRepairs.release();
            }
        });
    }
}
