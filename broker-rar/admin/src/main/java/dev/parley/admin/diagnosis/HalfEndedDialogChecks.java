package dev.parley.admin.diagnosis;

import dev.parley.DialogState;
import dev.parley.admin.diagnosis.Finding.Kind;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.model.Handles;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.store.StoreViews;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Dialogs that are over, and that stay for ever because this side never ends them. */
record HalfEndedDialogChecks(CheckContext context) {

    /** So many of one service are a leak. */
    static final int PILE = 100;

    private static final int PAGE = 250;

    Stream<Fault> faults() {
        StoreViews views = context.engine().store().views();
        Catalog catalog = context.catalog();
        Map<Integer, Long> counts = context
                .sample(
                        PAGE,
                        after -> views.dialogs(StoreViews.Filter.ALL, after, PAGE),
                        dialog -> dialog.endpoint().handle())
                .stream()
                .filter(this::isLeft)
                .collect(Collectors.groupingBy(
                        dialog -> dialog.endpoint().terms().service(), TreeMap::new, Collectors.counting()));
        return counts.entrySet().stream()
                .filter(count -> count.getValue() >= PILE && catalog.services().has(count.getKey()))
                .filter(count -> !catalog.services().get(count.getKey()).isBuiltIn())
                .map(count -> pile(
                        catalog.services().get(count.getKey()),
                        count.getValue(),
                        "Have its reader end a dialog when it receives EndDialog or Error."));
    }

    Fault pile(Service service, long count, String why) {
        return Fault.warning(
                Kind.HALF_ENDED_DIALOGS,
                "service '" + service.name() + "'",
                "At least %d of its dialogs have failed or been ended by the far side, and stay until this side ends them too. %s"
                        .formatted(count, why),
                Remedy.command(
                        context.engine(),
                        "end-dialogs",
                        "--service=" + service.name(),
                        "--state",
                        "DI,ER",
                        "--older-than",
                        context.patience().toSeconds() + "s"));
    }

    /** One whose EndDialog or Error is still in the queue is part of a backlog. */
    private boolean isLeft(StoredDialog dialog) {
        DialogState state = dialog.endpoint().state();
        return (state == DialogState.DISCONNECTED_INBOUND || state == DialogState.ERROR)
                && dialog.closing() == null
                && context.isOverdue(Handles.begunAt(dialog.endpoint().terms().conversation()));
    }
}
