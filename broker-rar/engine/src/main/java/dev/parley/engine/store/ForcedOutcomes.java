package dev.parley.engine.store;

import dev.parley.engine.table.ForcedBranchRow;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Keeps the outcomes that operators have forced on XA branches. Each change commits at once. Thread-safe. */
public interface ForcedOutcomes {

    List<ForcedBranchRow> all();

    /** Runs work that may change a row, while no other operator can change it. */
    void exclusively(UUID id, Runnable work);

    /** Writes a row, or deletes it if {@code row} is null. Returns whether it existed. */
    boolean set(UUID id, @Nullable ForcedBranchRow row);
}
