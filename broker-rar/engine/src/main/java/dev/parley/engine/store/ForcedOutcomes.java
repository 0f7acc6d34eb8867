package dev.parley.engine.store;

import dev.parley.engine.model.Content;
import dev.parley.engine.model.Note;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes the {@link Note.Kind#FORCED} notes. Each change commits at once. Thread-safe. */
public interface ForcedOutcomes {

    /** Keeps other operators away from this note during the work, which may change it. */
    void exclusively(UUID id, Runnable work);

    /** Null deletes the note. Returns whether it existed. */
    boolean set(UUID id, @Nullable Content value);
}
