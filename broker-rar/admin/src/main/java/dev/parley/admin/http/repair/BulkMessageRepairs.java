package dev.parley.admin.http.repair;

import dev.parley.admin.BulkRepair;
import dev.parley.admin.http.exchange.HttpStatusException;
import dev.parley.admin.http.exchange.RequestArguments;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The repairs of many messages or parked groups. */
final class BulkMessageRepairs {

    /** The field of an outcome that can quote a body. */
    static final String REFUSAL = "refusal";

    private static final Set<String> COMMON =
            Set.of("queue", "where", "olderThanSeconds", "newerThanSeconds", "dryRun", "confirmation");

    private BulkMessageRepairs() {}

    static Map<String, Repair> byName() {
        return Map.of(
                "replay", taking(call -> run(call, call.repairs().replay(queue(call))), "cause", "oneWay"),
                "retry-parked",
                        taking(
                                call -> run(
                                        call,
                                        call.given()
                                                .text("queue")
                                                .map(call.repairs()::retryParked)
                                                .orElseGet(call.repairs()::retryParked)),
                                "cause"),
                "move",
                        taking(
                                call -> run(
                                        call,
                                        call.repairs()
                                                .move(queue(call), call.given().required("to"))),
                                "to"),
                "discard", taking(call -> destroy(call, call.repairs().discard(queue(call))), "cause"),
                "purge", taking(call -> destroy(call, call.repairs().purge(queue(call)))));
    }

    private static Repair taking(Function<Repair.Call, Map<String, Object>> act, String... more) {
        return new Repair(Stream.concat(COMMON.stream(), Stream.of(more)).collect(Collectors.toSet()), act);
    }

    private static String queue(Repair.Call call) {
        return call.given().required("queue");
    }

    /** An operator destroys only messages that have been counted for them. */
    private static Map<String, Object> destroy(Repair.Call call, BulkRepair all) {
        if (!call.isDryRun() && call.given().text("confirmation").isEmpty()) {
            throw HttpStatusException.badRequest(
                    "This destroys messages, so it needs a 'confirmation'. Make a dry run, and pass the one that it gives.");
        }
        return run(call, all);
    }

    private static Map<String, Object> run(Repair.Call call, BulkRepair all) {
        BulkRepair chosen = narrowed(all, call.given());
        boolean dryRun = call.isDryRun();
        Consumer<BulkRepair.Progress> report = step -> call.progress().accept(counts(step, dryRun));
        BulkRepair.Progress end = dryRun ? chosen.dryRun(report) : chosen.run(report);
        Map<String, Object> outcome = counts(end, dryRun);
        end.refusal().ifPresent(reason -> outcome.put(REFUSAL, reason));
        if (dryRun) {
            outcome.put("confirmation", end.confirmation());
        }
        return outcome;
    }

    private static BulkRepair narrowed(BulkRepair all, RequestArguments given) {
        BulkRepair chosen = given.text("where").map(all::where).orElse(all);
        chosen = given.text("cause").map(chosen::ofCause).orElse(chosen);
        chosen = given.seconds("olderThanSeconds").map(chosen::olderThan).orElse(chosen);
        chosen = given.seconds("newerThanSeconds").map(chosen::newerThan).orElse(chosen);
        chosen = given.text("confirmation").map(chosen::asCounted).orElse(chosen);
        return given.values().flag("oneWay", false) ? chosen.oneWay() : chosen;
    }

    private static Map<String, Object> counts(BulkRepair.Progress progress, boolean dryRun) {
        Map<String, Object> counts = new LinkedHashMap<>();
        counts.put("dryRun", dryRun);
        counts.put("chosen", progress.chosen());
        counts.put("changed", progress.done());
        counts.put("left", new TreeMap<>(progress.left()));
        return counts;
    }
}
