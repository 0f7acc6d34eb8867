package dev.parley.tsql.session;

import dev.parley.engine.node.Catalogs;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.BrokerException;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.security.Authorizer;
import dev.parley.engine.security.Caller;
import dev.parley.engine.security.Callers;
import java.util.ArrayDeque;
import java.util.Deque;

/** Whom a session runs as, and whom it goes back to. */
public final class SessionUsers {

    private record Turn(Caller caller, boolean forGood) {}

    private final Catalogs catalogs;
    private final Deque<Turn> turns = new ArrayDeque<>();

    public SessionUsers(Catalogs catalogs, Caller first) {
        this.catalogs = catalogs;
        turns.push(new Turn(first, false));
    }

    public Caller current() {
        return turns.getFirst().caller();
    }

    public Authorizer guard() {
        return Authorizer.of(catalogs, current());
    }

    public void become(String name, Catalog catalog, boolean forGood) {
        Caller user = Callers.named(catalog, name);
        guard().impersonates(user);
        Authorizer.of(catalogs, user).connects();
        turns.push(new Turn(user, forGood));
    }

    /** With nobody to go back to it does nothing, as in SQL Server. */
    public void revert() {
        if (turns.getFirst().forGood()) {
            throw new BrokerException(
                    SqlErrorNumber.CANNOT_REVERT, "The session runs as '" + current().name() + "' WITH NO REVERT, so it cannot go back.");
        }
        if (turns.size() > 1) {
            turns.pop();
        }
    }
}
