package dev.parley.admin;

import java.time.Instant;
import java.util.Optional;

/** An XA branch that is prepared, or that was forced and is not yet forgotten. */
public interface BranchInfo {

    /** How far a branch has come. */
    enum State {
        /** It keeps its conversation groups locked until it is told its outcome. */
        PREPARED,
        /** An operator has committed it. */
        FORCED_COMMIT,
        /** An operator has rolled it back. */
        FORCED_ROLLBACK
    }

    /** The Xid as {@code format:global:qualifier}, the last two in hexadecimal. */
    String id();

    /** How far it has come. */
    State state();

    /** When it was prepared or forced. */
    Instant since();

    /** On PostgreSQL, the transaction node id of the server that prepared it. */
    Optional<String> node();
}
