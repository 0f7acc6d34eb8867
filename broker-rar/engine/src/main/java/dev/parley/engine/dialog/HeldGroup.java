package dev.parley.engine.dialog;

import dev.parley.engine.model.Rank;
import dev.parley.engine.undo.UndoLog;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A conversation group that a transaction has locked. */
public final class HeldGroup {

    /**
     * The group's dialogs that may have messages, in the order in which they are read.
     *
     * @param next the index of the first that has not been found empty
     */
    public record ReadingOrder(List<HeldDialog> dialogs, int next) {}

    private final UUID id;
    private final UndoLog undo;
    private final Map<UUID, HeldDialog> dialogs = new LinkedHashMap<>();
    private final @Nullable Integer storedService;
    private @Nullable Integer service;
    private @Nullable Rank head;
    private int dialogsSeen;
    private ReadingOrder readingOrder = new ReadingOrder(List.of(), 0);

    /** A null service means that the group does not exist yet. */
    public HeldGroup(UUID id, @Nullable Integer service, UndoLog undo) {
        this.undo = undo;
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

    public boolean admits(int candidate) {
        return service == null || service == candidate;
    }

    /** The group's dialogs that the transaction has read or begun. */
    public Collection<HeldDialog> dialogs() {
        return dialogs.values();
    }

    public void add(HeldDialog dialog) {
        Integer before = service;
        undo.put(dialogs, dialog.terms().handle(), dialog);
        undo.onRollback(() -> {
            service = before;
            dialogsSeen--;
            head = null;
        });
        service = dialog.terms().service();
        dialogsSeen++;
        head = null;
    }

    public void remove(HeldDialog dialog) {
        dialogs.remove(dialog.terms().handle());
        undo.onRollback(() -> dialogs.put(dialog.terms().handle(), dialog));
        head = null;
    }

    /** How many dialogs the transaction has had in this group, with those that it has moved away. */
    public int dialogsSeen() {
        return dialogsSeen;
    }

    public ReadingOrder readingOrder() {
        return readingOrder;
    }

    public void readingOrder(ReadingOrder order) {
        ReadingOrder before = readingOrder;
        undo.onRollback(() -> readingOrder = before);
        readingOrder = order;
    }

    /** The cached rank of the group's next message: {@link Rank#LAST} if it had none, null if it must be read again. */
    public @Nullable Rank head() {
        return head;
    }

    public void head(@Nullable Rank rank) {
        head = rank;
    }
}
