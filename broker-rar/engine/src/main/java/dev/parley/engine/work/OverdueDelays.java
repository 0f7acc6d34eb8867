package dev.parley.engine.work;

import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.dialog.HeldPlainMessage;
import dev.parley.engine.model.Handles;
import dev.parley.engine.store.Budget;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The deadlines that this node's sweeper has passed over because their groups were locked. A busy group may never be free, so the next
 * transaction that commits with it lets its due messages and reminders go. Thread-safe.
 */
public final class OverdueDelays {
    private static final int MOST_GROUPS = 1024;
    private static final int MOST_IN_GROUP = 64;
    private static final int MOST_REMEMBERED = 30_000;
    private static final Budget AT_ONCE = new Budget(256, 4 << 20);

    /** The first handles of each group, in the order of their deadlines. */
    private final Map<UUID, List<UUID>> byGroup = new ConcurrentHashMap<>();

    /** The groups of the plain messages that were passed over. A plain message all but never moves to another. */
    private final Map<UUID, UUID> groups = new ConcurrentHashMap<>();

    /** Call as a pass over the deadlines begins, which lists them again. {@code anyLocked} says whether the last one met a lock. */
    public void startPass(boolean anyLocked) {
        byGroup.clear();
        if (!anyLocked) {
            groups.clear();
        }
    }

    /** The group in which an earlier pass has found this message, so that a later one need not ask the store. */
    public Optional<UUID> groupOf(UUID handle) {
        return Optional.ofNullable(groups.get(handle));
    }

    /** {@code first} is true for a group's earliest deadline in this pass. The later ones count only behind that, so none overtakes. */
    public void add(UUID group, UUID handle, boolean first) {
        if (Handles.isPlain(handle) && groups.size() < MOST_REMEMBERED) {
            groups.put(handle, group);
        }
        if (first && byGroup.size() < MOST_GROUPS) {
            byGroup.put(group, new ArrayList<>());
        }
        byGroup.computeIfPresent(group, (id, handles) -> {
            if (handles.size() < MOST_IN_GROUP) {
                handles.add(handle);
            }
            return handles;
        });
    }

    /** Has a transaction do what is overdue in its groups. Nothing more is listed for them in this pass. */
    public void catchUp(UnitOfWork unit) {
        if (byGroup.isEmpty()) {
            return;
        }
        long bytes = 0;
        for (UUID group : List.copyOf(unit.groups().keySet())) {
            List<UUID> handles = byGroup.remove(group);
            for (int i = 0; handles != null && i < handles.size() && bytes < AT_ONCE.bytes(); i++) {
                unit.tryDialog(handles.get(i));
                bytes += unit.held(handles.get(i))
                        .map(dialog -> release(unit, dialog))
                        .orElse(0L);
            }
        }
    }

    /** Returns the bytes that it has read. */
    private static long release(UnitOfWork unit, HeldDialog dialog) {
        if (dialog instanceof HeldPlainMessage plain) {
            return plain.isDue(unit.now()) ? plain.release(unit.store()) : 0;
        }
        return dialog.isDelayed() && dialog.outbox().hasStoredBacklog()
                ? dialog.outbox().fetch(unit.store(), AT_ONCE)
                : 0;
    }
}
