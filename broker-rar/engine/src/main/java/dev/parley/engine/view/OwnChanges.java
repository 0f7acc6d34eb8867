package dev.parley.engine.view;

import dev.parley.DialogState;
import dev.parley.admin.EndpointInfo;
import dev.parley.admin.MessageInfo;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.dialog.HeldDialog;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** What a transaction has done and not committed, for a script's SELECT to lay over the views. Immutable. */
public final class OwnChanges {

    /** Gives the changes at the moment of a query. */
    public interface Source {
        /** If the query names a dialog or a group, the result need only cover that. */
        OwnChanges to(Optional<UUID> dialog, Optional<UUID> group);
    }

    private final Map<UUID, HeldDialog> dialogs = new LinkedHashMap<>();
    private final Catalog catalog;

    public OwnChanges(Collection<HeldDialog> held, Catalog catalog) {
        this.catalog = catalog;
        held.forEach(dialog -> dialogs.put(dialog.terms().handle(), dialog.snapshot()));
    }

    /**
     * The committed endpoints that the transaction has not touched, and then those that it has touched, even some
     * outside the query's filter.
     */
    public Stream<EndpointInfo> endpoints(Stream<EndpointInfo> committed) {
        return Stream.concat(
                committed.filter(endpoint -> !dialogs.containsKey(endpoint.handle())),
                dialogs.values().stream()
                        .filter(dialog -> dialog.state() != DialogState.CLOSED)
                        .map(dialog -> EndpointRow.of(dialog, catalog)));
    }

    /** Whether the transaction has received this message of a queue, or ended its dialog. */
    public boolean hasConsumed(MessageInfo message) {
        HeldDialog dialog = dialogs.get(message.endpoint().handle());
        return dialog != null
                && (dialog.isEnded()
                        || (message.status() == MessageInfo.Status.READY
                                && dialog.inbox().hasConsumed(message.sequenceNumber())));
    }
}
