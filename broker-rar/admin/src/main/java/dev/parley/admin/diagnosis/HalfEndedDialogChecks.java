package dev.parley.admin.diagnosis;

import dev.parley.admin.diagnosis.Finding.Kind;
import dev.parley.engine.catalog.object.Service;
import java.util.stream.Stream;

/** Finds dialogs that have failed or been ended by the far side, and that stay because this side never ends them. */
record HalfEndedDialogChecks(CheckContext context) {

    /** This many half-ended dialogs of one service are reported as a leak. */
    static final int LEAK_THRESHOLD = 100;

    Stream<Fault> faults() {
        return context.broker().dialogs().halfEnded(context.catalog(), context.overdueSince()).entrySet().stream()
                .filter(count ->
                        count.getValue() >= LEAK_THRESHOLD && !count.getKey().isBuiltIn())
                .map(count -> leak(
                        count.getKey(),
                        count.getValue(),
                        "Have its reader end a dialog when it receives EndDialog or Error."));
    }

    Fault leak(Service service, long count, String why) {
        return Fault.warning(
                Kind.HALF_ENDED_DIALOGS,
                "service '" + service.name() + "'",
                "At least %d of its dialogs have failed or been ended by the far side, and stay until this side ends them too. %s The remedy only counts them. Without --dry-run it ends them, which destroys their unread EndDialog and Error messages, and the state of each group that has no other dialog."
                        .formatted(count, why),
                Remedy.command(
                        context.broker().node(),
                        "end-dialogs",
                        "--service=" + service.name(),
                        "--state",
                        "DI,ER",
                        "--older-than",
                        context.patience().toSeconds() + "s",
                        "--dry-run"));
    }
}
