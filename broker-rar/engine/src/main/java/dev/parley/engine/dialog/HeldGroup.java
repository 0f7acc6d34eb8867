package dev.parley.engine.dialog;

import dev.parley.engine.model.Rank;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A conversation group that a transaction has locked. */
public final class HeldGroup {

    private final UUID id;
    private final Map<UUID, HeldDialog> dialogs = new LinkedHashMap<>();
    private final @Nullable Integer storedService;
    private @Nullable Integer service;
    private @Nullable Rank head;

    /** A null service means that the group does not exist yet. */
    public HeldGroup(UUID id, @Nullable Integer service) {
        this.id = id;
        this.service = service;
        storedService = service;
    }

    public UUID id() {
        return id;
    }

    /** The service that owns the group; null while the group has no dialog. */
    public @Nullable Integer service() {
        return service;
    }

    /** Whether the store knows the group. */
    public boolean isStored() {
        return storedService != null;
    }

    /** The group as it was when it was locked. */
    public HeldGroup untouched() {
        return new HeldGroup(id, storedService);
    }

    public boolean admits(int candidate) {
        return service == null || service == candidate;
    }

    /** The group's dialogs that the transaction has read or begun. */
    public Collection<HeldDialog> dialogs() {
        return dialogs.values();
    }

    public void add(HeldDialog dialog) {
        dialogs.put(dialog.terms().handle(), dialog);
        service = dialog.terms().service();
        head = null;
    }

    public void remove(HeldDialog dialog) {
        dialogs.remove(dialog.terms().handle());
        head = null;
    }

    /** The cached rank of the group's next message: {@link Rank#LAST} if it had none, null if it must be read again. */
    public @Nullable Rank head() {
        return head;
    }

    public void head(@Nullable Rank rank) {
        head = rank;
    }
}
