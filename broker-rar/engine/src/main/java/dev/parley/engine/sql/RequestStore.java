package dev.parley.engine.sql;

import java.util.List;
import java.util.Optional;

/** Where a database's SQL functions leave their requests. Thread-safe. */
public interface RequestStore {

    /**
     * The work that one look has found.
     *
     * @param services all that have posts waiting
     * @param dialogs the next page of those with requests
     * @param more whether further pages follow
     */
    record Work(List<String> services, List<RequestedDialog> dialogs, boolean more) {}

    /**
     * Looks for requests, and takes no lock. The pages go round all dialogs, so one that cannot be served holds up no
     * other.
     */
    Work next(int dialogs);

    /** The cost has a bound, so a large count is an estimate. */
    WaitingRequests waiting();

    Optional<OldestRequest> oldest();

    /** Has the functions refuse larger bodies. */
    void acceptBodiesUpTo(int bytes);
}
