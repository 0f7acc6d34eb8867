package dev.parley.engine.outbox;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.parley.engine.admission.Admission;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.outbox.OutboxTable.Owner;
import dev.parley.engine.sql.WaitingRequests;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether this broker may drain a table. A receipt protects only against the nodes of its own broker, so the first
 * broker that reaches a table writes itself in as its owner. For one thread.
 */
final class OwnerCheck {

    private final OutboxTable table;
    private final Catalogs catalogs;
    private final UUID storeId;
    private final Supplier<UUID> ids;

    /** Which of this node's tables has each id. */
    private final Map<UUID, OutboxTable> drained;

    private @Nullable Owner owner;

    OwnerCheck(OutboxTable table, Catalogs catalogs, UUID storeId, Supplier<UUID> ids, Map<UUID, OutboxTable> drained) {
        this.table = table;
        this.catalogs = catalogs;
        this.storeId = storeId;
        this.ids = ids;
        this.drained = drained;
    }

    /**
     * Returns the table's id.
     *
     * @throws OutboxException if it must be left alone
     */
    UUID require() {
        Catalog catalog = catalogs.current();
        requireEnabled(catalog);
        Owner found = table.claim(new Owner(instanceOf(catalog), ids.get()));
        if (owner != null && !owner.equals(found)) {
            drained.remove(owner.outbox(), table);
        }
        owner = found;
        requireStill(catalog);
        if (!drained.computeIfAbsent(found.outbox(), unused -> table).equals(table)) {
            throw new OutboxException(
                    "It has the same id as another outbox of this node, so it is the same table or a copy of it.",
                    "Name each table once. In a copy, delete the rows that the original has too, and run %s."
                            .formatted(table.disowning()),
                    null);
        }
        return found.outbox();
    }

    /** Repeats the checks of {@link #require} with a newer catalog, without asking the table. */
    void requireStill(Catalog catalog) {
        requireEnabled(catalog);
        UUID broker = requireNonNull(owner).broker();
        if (!broker.equals(instanceOf(catalog))) {
            throw new OutboxException(
                    "It belongs to broker %s, and this is broker %s.".formatted(broker, instanceOf(catalog)),
                    "If this broker is to take over, stop the other and run %s. Otherwise give it a table of its own."
                            .formatted(table.disowning()),
                    null);
        }
    }

    Optional<WaitingRequests.Obstacle> obstacle() {
        try {
            require();
            return Optional.empty();
        } catch (OutboxException e) {
            return Optional.of(e.obstacle());
        }
    }

    /** A disabled broker may be a copy, which would take the rows away from its original. */
    private static void requireEnabled(Catalog catalog) {
        Admission.obstacle(catalog).ifPresent(why -> {
            throw new OutboxException("A broker that is disabled leaves its outbox alone.", why, null);
        });
    }

    /** NEW_BROKER gives a copy another instance id, so the table stays with the original. */
    private UUID instanceOf(Catalog catalog) {
        return requireNonNullElse(catalog.options().instance(), storeId);
    }
}
