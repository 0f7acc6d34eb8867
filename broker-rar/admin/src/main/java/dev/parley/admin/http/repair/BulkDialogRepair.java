package dev.parley.admin.http.repair;

import dev.parley.DialogState;
import dev.parley.admin.BulkEnd;
import dev.parley.admin.http.exchange.HttpStatusException;
import dev.parley.admin.http.exchange.RequestArguments;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The repair that ends many dialogs. */
final class BulkDialogRepair {

    static final Repair END_DIALOGS = new Repair(
            Set.of(
                    "state",
                    "service",
                    "olderThanSeconds",
                    "code",
                    "description",
                    "cleanup",
                    "discardMessages",
                    "dryRun"),
            BulkDialogRepair::run);

    private BulkDialogRepair() {}

    private static Map<String, Object> run(Repair.Call call) {
        BulkEnd chosen = chosenBy(call);
        boolean dryRun = call.isDryRun();
        Consumer<BulkEnd.Progress> report = step -> call.progress().accept(counts(step, dryRun));
        return counts(dryRun ? chosen.dryRun(report) : chosen.run(report), dryRun);
    }

    private static BulkEnd chosenBy(Repair.Call call) {
        RequestArguments given = call.given();
        BulkEnd all = call.repairs().endDialogs(Set.of(given.choice("state", DialogState.class)));
        BulkEnd chosen = given.text("service").map(all::ofService).orElse(all);
        chosen = given.seconds("olderThanSeconds").map(chosen::olderThan).orElse(chosen);
        boolean withError =
                given.text("code").isPresent() || given.text("description").isPresent();
        if (given.values().flag("cleanup", false)) {
            if (withError) {
                throw HttpStatusException.badRequest(
                        "With 'cleanup' the far side is told nothing. Leave it or the error out.");
            }
            chosen = chosen.withCleanup();
        } else if (withError) {
            chosen = chosen.withError(call.errorCode(), given.required("description"));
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
}
