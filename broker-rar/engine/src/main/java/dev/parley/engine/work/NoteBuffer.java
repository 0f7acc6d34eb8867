package dev.parley.engine.work;

import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Note;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.StoreTransaction;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The notes that one transaction has read or written, and the groups that it has parked or given back. */
public final class NoteBuffer {

    private record Key(Note.Kind kind, UUID id) {}

    private final StoreTransaction store;
    private final Map<Key, Optional<Content>> read = new HashMap<>();
    private final Map<Key, Note> written = new LinkedHashMap<>();
    private final Set<UUID> hidden = new LinkedHashSet<>();

    NoteBuffer(StoreTransaction store) {
        this.store = store;
    }

    NoteBuffer copy() {
        NoteBuffer copy = new NoteBuffer(store);
        copy.written.putAll(written);
        copy.hidden.addAll(hidden);
        return copy;
    }

    public Optional<Content> get(Note.Kind kind, UUID id) {
        Note own = written.get(new Key(kind, id));
        return own != null
                ? Optional.ofNullable(own.value())
                : read.computeIfAbsent(new Key(kind, id), key -> store.note(kind, id));
    }

    public void set(Note.Kind kind, UUID id, @Nullable Content value) {
        set(new Note(kind, id, value));
    }

    public void set(Note note) {
        written.put(new Key(note.kind(), note.id()), note);
    }

    /** Costs no read, as each stored dialog says whether its group is parked. */
    boolean isParked(HeldDialog dialog) {
        Note own = written.isEmpty() ? null : written.get(new Key(Note.Kind.PARKED, dialog.group()));
        StoredDialog stored = dialog.stored();
        if (own != null || stored == null) {
            return own != null && own.value() != null;
        }
        return stored.endpoint().group().equals(dialog.group())
                ? stored.parked()
                : get(Note.Kind.PARKED, dialog.group()).isPresent();
    }

    public void park(UUID group, Content reason) {
        set(Note.Kind.PARKED, group, reason);
        hide(group);
    }

    /** A message that arrives in a parked group is found by a claim, once. */
    void hide(UUID group) {
        hidden.add(group);
    }

    public void unpark(UUID group) {
        set(Note.Kind.PARKED, group, null);
        hidden.remove(group);
    }

    void writeTo(Changes changes) {
        changes.notes().addAll(written.values());
        changes.hidden().addAll(hidden);
        written.values().stream()
                .filter(note -> note.kind() == Note.Kind.PARKED && note.value() == null)
                .forEach(note -> changes.shown().add(note.id()));
    }
}
