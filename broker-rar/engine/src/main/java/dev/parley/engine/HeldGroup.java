package dev.parley.engine;

import dev.parley.engine.store.Rank;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A conversation group that a transaction has locked. */
final class HeldGroup {

    private final UUID id;
    private final Map<UUID, HeldDialog> dialogs = new LinkedHashMap<>();
    private final @Nullable Integer storedService;
    private @Nullable Integer service;
    private @Nullable Rank head;

    /** A null service means that the group does not exist yet. */
    HeldGroup(UUID id, @Nullable Integer service) {
        this.id = id;
        this.service = service;
        storedService = service;
    }

    UUID id() {
        return id;
    }

    /** The service that owns the group; null until a dialog is in it. */
    @Nullable
    Integer service() {
        return service;
    }

    /** Whether the store knows the group. */
    boolean isStored() {
        return storedService != null;
    }

    /** The group as it was when it was locked. */
    HeldGroup untouched() {
        return new HeldGroup(id, storedService);
    }

    boolean admits(int candidate) {
        return service == null || service == candidate;
    }

    /** Those of its dialogs that the transaction has read or made. */
    Collection<HeldDialog> dialogs() {
        return dialogs.values();
    }

    void add(HeldDialog dialog) {
        dialogs.put(dialog.terms().handle(), dialog);
        service = dialog.terms().service();
        head = null;
    }

    void remove(HeldDialog dialog) {
        dialogs.remove(dialog.terms().handle());
        head = null;
    }

    /** The rank of its next message when last seen: {@link Rank#LAST} for none, null if it has to be looked up. */
    @Nullable
    Rank head() {
        return head;
    }

    void head(@Nullable Rank rank) {
        head = rank;
    }
}
