package dev.parley.jms.routing;

import dev.parley.engine.transaction.Statements;
import java.util.Optional;
import java.util.UUID;

/** A send that has been checked, and waits for a transaction to run in. */
public interface PreparedSend {
    /** Returns the handle of the dialog that the send has opened, if any. */
    Optional<UUID> run(Statements statements);
}
