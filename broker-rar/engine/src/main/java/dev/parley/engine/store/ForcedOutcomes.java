package dev.parley.engine.store;

import dev.parley.engine.table.ForcedBranchRow;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Keeps the outcomes that operators have forced on XA branches. Each change commits at once. Thread-safe. */
public interface ForcedOutcomes {

    List<ForcedBranchRow> all();

    /** Keeps other operators away from this row during the work, which may change it. */
    void exclusively(UUID id, Runnable work);

    /** Null deletes the row. Returns whether it existed. */
    boolean set(UUID id, @Nullable ForcedBranchRow row);
}
