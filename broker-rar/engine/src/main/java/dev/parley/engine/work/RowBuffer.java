package dev.parley.engine.work;

import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.table.ParkedGroupRow;
import dev.parley.engine.table.Row;
import dev.parley.engine.table.RowChange;
import dev.parley.engine.table.Table;
import dev.parley.engine.table.Tables;
import dev.parley.engine.undo.UndoLog;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** The rows that one transaction has read or written, and the groups that it has parked or unparked. */
public final class RowBuffer {

    private record Key(Table<?> table, UUID id) {}

    private final StoreTransaction store;
    private final UndoLog undo;
    private final Map<Key, Optional<? extends Row>> read = new HashMap<>();
    private final Map<Key, RowChange> written = new LinkedHashMap<>();
    private final Set<UUID> hidden = new LinkedHashSet<>();

    RowBuffer(StoreTransaction store, UndoLog undo) {
        this.store = store;
        this.undo = undo;
    }

    public <T extends Row> Optional<T> get(Table<T> table, UUID id) {
        RowChange own = written.get(new Key(table, id));
        Optional<? extends Row> row = own != null
                ? Optional.ofNullable(own.row())
                : read.computeIfAbsent(new Key(table, id), key -> store.row(table, id));
        return row.map(table.rowType()::cast);
    }

    public void put(Row row) {
        write(RowChange.put(row));
    }

    public void delete(Table<?> table, UUID id) {
        write(RowChange.delete(table, id));
    }

    /** Costs no read, as each stored dialog says whether its group is parked. */
    boolean isParked(HeldDialog dialog) {
        RowChange own = written.isEmpty() ? null : written.get(new Key(Tables.PARKED_GROUP, dialog.group()));
        StoredDialog stored = dialog.stored();
        if (own != null || stored == null) {
            return own != null && own.row() != null;
        }
        return stored.endpoint().group().equals(dialog.group())
                ? stored.parked()
                : get(Tables.PARKED_GROUP, dialog.group()).isPresent();
    }

    public void park(ParkedGroupRow parked) {
        put(parked);
        hide(parked.id());
    }

    /**
     * Hides a group's messages from claims. A sender does not know that a group is parked, so the first claim that
     * finds its new message hides the group again.
     */
    void hide(UUID group) {
        undo.add(hidden, group);
    }

    public void unpark(UUID group) {
        delete(Tables.PARKED_GROUP, group);
        undo.remove(hidden, group);
    }

    void writeTo(Changes changes) {
        changes.rows().addAll(written.values());
        changes.hidden().addAll(hidden);
        written.values().stream()
                .filter(change -> change.table() == Tables.PARKED_GROUP && change.row() == null)
                .forEach(change -> changes.shown().add(change.id()));
    }

    private void write(RowChange change) {
        undo.put(written, new Key(change.table(), change.id()), change);
    }
}
