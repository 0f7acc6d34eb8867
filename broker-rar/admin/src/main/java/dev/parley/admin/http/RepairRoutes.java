package dev.parley.admin.http;

import dev.parley.BrokerException;
import dev.parley.DialogState;
import dev.parley.admin.BrokerRepairs;
import dev.parley.admin.BulkEnd;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The repairs, which are all that the API can change. Each attempt is logged before and after it runs. Thread-safe. */
final class RepairRoutes {

    /** The manual gives operators this name for the audit log of repairs, so it does not follow the package. */
    private static final Logger LOG = LoggerFactory.getLogger("dev.parley.ops.http.RepairRoutes");

    private static final Set<String> BULK_END = Set.of(
            "state", "service", "olderThanSeconds", "code", "description", "cleanup", "discardMessages", "dryRun");

    private enum Outcome {
        COMMIT,
        ROLLBACK
    }

    private record Repair(
            Set<String> arguments, BiFunction<RequestArguments, Consumer<Object>, Map<String, Object>> act) {}

    private final BrokerRepairs repairs;
    private final Map<String, Repair> byName = new HashMap<>();

    /**
     * Allows one bulk end at a time. It occupies a worker for long, and the other workers must stay free for the views.
     */
    private final Semaphore bulkEnds = new Semaphore(1);

    RepairRoutes(BrokerRepairs repairs) {
        this.repairs = repairs;
        add("enable-queue", Set.of("queue"), given -> repairs.enableQueue(given.required("queue")));
        add("retry", Set.of("group"), given -> repairs.retry(given.requiredId("group")));
        addSettingAside(
                "skip",
                Set.of("group", "message"),
                given -> repairs.skip(given.requiredId("group"), given.requiredId("message")));
        addSettingAside(
                "end-parked",
                Set.of("group", "message", "code", "description"),
                given -> repairs.endDialog(
                        given.requiredId("group"),
                        given.requiredId("message"),
                        code(given),
                        given.required("description")));
        add(
                "discard-skipped",
                Set.of("id"),
                given -> requireFound(repairs.discardSkipped(given.requiredId("id")), "skipped message"));
        add("unlock", Set.of("group"), given -> repairs.rollBackHolder(given.requiredId("group")));
        add(
                "force-branch",
                Set.of("branch", "outcome"),
                given -> repairs.forceBranch(
                        given.required("branch"), given.choice("outcome", Outcome.class) == Outcome.COMMIT));
        add(
                "forget-branch",
                Set.of("branch"),
                given -> requireFound(repairs.forgetBranch(given.required("branch")), "forced branch"));
        byName.put("end-dialogs", new Repair(BULK_END, this::endDialogs));
    }

    Set<String> names() {
        return byName.keySet();
    }

    Response answer(String name, Request request, Role role, Consumer<Object> progress) {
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
        Repair repair = Optional.ofNullable(byName.get(name)).orElseThrow();
        Map<String, String> fields = Json.fields(request.body());
        RequestArguments given = new RequestArguments(repair.arguments(), fields);
        LOG.info("The admin token asks for {} with {}.", request, Json.line(fields));
        try {
            Map<String, Object> outcome = new LinkedHashMap<>(repair.act().apply(given, progress));
            outcome.put("done", true);
            LOG.info("Finished {}: {}.", request, Json.line(outcome));
            return Response.json(200, outcome);
        } catch (BrokerException | HttpStatusException e) {
            LOG.warn("Did not finish {}: {}.", request, Json.line(e.getMessage()));
            throw e;
        }
    }

    private void add(String name, Set<String> arguments, Consumer<RequestArguments> act) {
        byName.put(name, new Repair(arguments, (given, progress) -> {
            act.accept(given);
            return Map.of();
        }));
    }

    /** Adds a repair that sets a poison message aside, and answers with the id under which it is kept. */
    private void addSettingAside(String name, Set<String> arguments, Function<RequestArguments, Object> act) {
        byName.put(name, new Repair(arguments, (given, progress) -> Map.of("skipped", act.apply(given))));
    }

    private Map<String, Object> endDialogs(RequestArguments given, Consumer<Object> progress) {
        BulkEnd chosen = chosenBy(given);
        // A dry run is the default, so that a forgotten argument ends no dialog.
        boolean dryRun = given.values().flag("dryRun", true);
        Consumer<BulkEnd.Progress> report = step -> progress.accept(counts(step, dryRun));
        if (!bulkEnds.tryAcquire()) {
            throw new HttpStatusException(
                    409, "Dialogs are already being ended or counted. Try again when that has finished.");
        }
        try {
            return counts(dryRun ? chosen.dryRun(report) : chosen.run(report), dryRun);
        } finally {
            bulkEnds.release();
        }
    }

    private BulkEnd chosenBy(RequestArguments given) {
        BulkEnd all = repairs.endDialogs(Set.of(given.choice("state", DialogState.class)));
        BulkEnd chosen = given.text("service").map(all::ofService).orElse(all);
        if (given.text("olderThanSeconds").isPresent()) {
            chosen = chosen.olderThan(
                    Duration.ofSeconds(given.values().number("olderThanSeconds", 0, 0, Integer.MAX_VALUE)));
        }
        boolean withError =
                given.text("code").isPresent() || given.text("description").isPresent();
        if (given.values().flag("cleanup", false)) {
            if (withError) {
                throw HttpStatusException.badRequest(
                        "With 'cleanup' the far side is told nothing. Leave it or the error out.");
            }
            chosen = chosen.withCleanup();
        } else if (withError) {
            chosen = chosen.withError(code(given), given.required("description"));
        }
        return given.values().flag("discardMessages", false) ? chosen.discardingMessages() : chosen;
    }

    private static Map<String, Object> counts(BulkEnd.Progress progress, boolean dryRun) {
        Map<String, Object> counts = new LinkedHashMap<>();
        counts.put("dryRun", dryRun);
        counts.put("examined", progress.examined());
        counts.put("ended", progress.ended());
        counts.put("discarded", progress.discarded());
        counts.put("spared", progress.spared());
        counts.put("locked", progress.locked());
        return counts;
    }

    private static int code(RequestArguments given) {
        String unused = given.required("code");
        return given.values().number("code", 1, 1, Integer.MAX_VALUE);
    }

    private static void requireFound(boolean found, String noun) {
        if (!found) {
            throw new HttpStatusException(404, "There is no such " + noun + ". It may have been removed already.");
        }
    }
}
