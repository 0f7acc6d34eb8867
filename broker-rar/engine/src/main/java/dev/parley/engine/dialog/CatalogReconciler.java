package dev.parley.engine.dialog;

import dev.parley.DialogError;
import dev.parley.engine.admission.FarErrors;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.DisruptiveChange;
import dev.parley.engine.catalog.object.EventNotification;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Removal;
import dev.parley.engine.request.Ending;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Applies the {@link DisruptiveChange}s to a dialog that was open before them. */
public final class CatalogReconciler {

    private static final DialogError OWN_SERVICE_ALTERED = new DialogError(
            -ErrorNumber.OWN_SERVICE_ALTERED,
            "This side's service has been altered, and no longer accepts the dialog's contract.");
    private static final DialogError FAR_SERVICE_ALTERED = new DialogError(
            -ErrorNumber.FAR_SERVICE_ALTERED,
            "The far service has been altered, and no longer accepts the dialog's contract.");
    private static final DialogError FAR_SERVICE_DROPPED =
            new DialogError(-ErrorNumber.FAR_SERVICE_DROPPED, "The far service has been dropped.");
    private static final DialogError CONTRACT_DROPPED =
            new DialogError(-ErrorNumber.CONTRACT_DROPPED, "The dialog's contract has been dropped.");
    private static final DialogError ALL_FAILED = new DialogError(
            -ErrorNumber.ALL_DIALOGS_FAILED,
            "The broker's dialogs have been put in error by ERROR_BROKER_CONVERSATIONS.");

    private CatalogReconciler() {}

    /**
     * The error to send to a far side on another broker after this failure. Empty if it needs none, as when the
     * lifetime has expired, which it detects itself.
     */
    public static Optional<DialogError> forFarSide(DialogError failure) {
        if (failure.equals(OWN_SERVICE_ALTERED)) {
            return Optional.of(FAR_SERVICE_ALTERED);
        }
        if (failure.equals(ALL_FAILED)) {
            return Optional.of(FarErrors.ALL_FAILED);
        }
        return Optional.of(failure).filter(CONTRACT_DROPPED::equals);
    }

    /**
     * Applies the changes that are new to this side. Both sides of a local dialog see the same catalog, so neither
     * needs to tell the other of a failure.
     */
    public static void apply(Catalog catalog, HeldDialog dialog, long now) {
        int due = catalog.reviews().dueFor(dialog.terms().service(), dialog instanceof HeldPlainMessage);
        if (dialog.reviewedFor() >= due || dialog.terms().service() == Catalog.REMOTE_SERVICE_ID) {
            return;
        }
        List<DisruptiveChange> unapplied = catalog.reviews().after(dialog.reviewedFor());
        dialog.reviewed(due);
        OptionalInt notification = EventNotification.idOf(dialog.group());
        if (unapplied.stream()
                .anyMatch(disruptiveChange -> disruptiveChange.kind() == DisruptiveChange.Kind.NEW_BROKER)) {
            dialog.outbox().discard(Removal.DROPPED);
            dialog.terminate(new Ending.WithCleanup(), Removal.DROPPED);
        } else if (dialog.isClosed() && (dialog.outbox().isEmpty() || !dialog.isFlowing())) {
            // The side stays only to have its messages set aside, and its far side cannot take a second Error.
            return;
        } else if (dialog.terms().service() < Mailbox.FIRST_ID
                && !catalog.exists(dialog.terms().service())) {
            dialog.terminate(new Ending.WithError(FAR_SERVICE_DROPPED), Removal.DROPPED);
        } else if (notification.isPresent()
                && !catalog.notifications().has(notification.getAsInt())
                && !dialog.isEnded()) {
            dialog.terminate(new Ending.Plain(), Removal.DROPPED);
        } else if (dialog.isFlowing()) {
            failure(catalog, dialog, unapplied).ifPresent(error -> dialog.fail(error, now));
        }
    }

    private static Optional<DialogError> failure(Catalog catalog, HeldDialog dialog, List<DisruptiveChange> unapplied) {
        if (!catalog.contracts().has(dialog.terms().contract())) {
            return Optional.of(CONTRACT_DROPPED);
        }
        for (DisruptiveChange disruptiveChange : unapplied) {
            if (disruptiveChange.kind() == DisruptiveChange.Kind.ERROR_BROKER_CONVERSATIONS) {
                return Optional.of(ALL_FAILED);
            }
            if (disruptiveChange.kind() == DisruptiveChange.Kind.CONTRACT_WITHDRAWN
                    && disruptiveChange.contract() == dialog.terms().contract()
                    && targets(catalog, dialog, disruptiveChange.service())) {
                return Optional.of(dialog.terms().initiator() ? FAR_SERVICE_ALTERED : OWN_SERVICE_ALTERED);
            }
        }
        return Optional.empty();
    }

    // Whether the service is the dialog's target. False until the first message has arrived, as the target then refuses
    // the dialog like any new one.
    private static boolean targets(Catalog catalog, HeldDialog dialog, int service) {
        ConversationEndpoint.Terms terms = dialog.terms();
        return terms.initiator()
                ? dialog.outbox().nextDelivery() > 0
                        && !dialog.isRemote()
                        && terms.farService()
                                .equals(catalog.services().get(service).name())
                : terms.service() == service;
    }
}
