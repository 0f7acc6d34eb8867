package dev.parley.engine;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Queue;
import dev.parley.engine.catalog.Service;
import dev.parley.engine.store.Endpoint;
import dev.parley.engine.store.StoredDialog;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Why a dialog's messages wait in the transmission queue. */
final class Obstacles {

    private Obstacles() {}

    /** For a user who asks. Empty if none wait. */
    static Optional<String> status(Catalog catalog, UUID instance, HeldDialog dialog) {
        StoredDialog stored = dialog.stored();
        if (stored == null || !dialog.outbox().hasStoredBacklog()) {
            return Optional.empty();
        }
        if (!dialog.isFlowing()) {
            return Optional.of("The dialog is " + dialog.state() + ", so these messages are discarded when it ends.");
        }
        return find(catalog, instance, dialog.terms(), stored.peer())
                .or(() -> Optional.of("The way is clear. The messages go on as soon as the dialog's group is free."));
    }

    /** What is in the way under this catalog, if anything. */
    static Optional<String> find(
            Catalog catalog, UUID instance, Endpoint.Terms terms, StoredDialog.@Nullable Peer peer) {
        if (!catalog.switches().enabled()) {
            return Optional.of(
                    "The broker is disabled. The messages go on after ALTER DATABASE CURRENT SET ENABLE_BROKER.");
        }
        if (peer == null && terms.farBroker() != null && !instance.toString().equalsIgnoreCase(terms.farBroker())) {
            return Optional.of(
                    "The dialog is for broker instance '%s', and this is '%s'. End it, and begin one without an instance."
                            .formatted(terms.farBroker(), instance));
        }
        Optional<Service> target = peer == null
                ? catalog.services().find(terms.farService())
                : Optional.of(catalog.services().get(peer.service()));
        if (target.isEmpty()) {
            // A dialog that names its broker is refused there instead.
            return terms.farBroker() != null
                    ? Optional.empty()
                    : Optional.of("The target service '%s' does not exist. The messages go on once it is created.%s"
                            .formatted(terms.farService(), catalog.services().caseHint(terms.farService())));
        }
        Queue queue = catalog.queues().get(target.get().queue());
        return queue.enabled()
                ? Optional.empty()
                : Optional.of("The queue %s of service '%s' is disabled. The messages go on after %s."
                        .formatted(queue.name(), terms.farService(), Refusals.enabling(queue)));
    }
}
