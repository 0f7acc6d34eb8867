package dev.parley.tsql.session;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.security.Authorizer;
import dev.parley.engine.security.Caller;
import dev.parley.engine.security.Callers;
import dev.parley.tsql.syntax.SqlErrorNumber;
import java.util.ArrayDeque;
import java.util.Deque;

/** The user that a session runs as, and the earlier ones that REVERT goes back to. */
public final class SessionUsers {

    private record Identity(Caller caller, boolean noRevert) {}

    private final Catalogs catalogs;
    private final Deque<Identity> identities = new ArrayDeque<>();

    public SessionUsers(Catalogs catalogs, Caller first) {
        this.catalogs = catalogs;
        identities.push(new Identity(first, false));
    }

    public Caller current() {
        return identities.getFirst().caller();
    }

    public Authorizer authorizer() {
        return Authorizer.of(catalogs, current());
    }

    public void become(String name, Catalog catalog, boolean noRevert) {
        Caller user = Callers.named(catalog, name);
        authorizer().impersonates(user);
        Authorizer.of(catalogs, user).connects();
        identities.push(new Identity(user, noRevert));
    }

    /** REVERT. As in SQL Server, it does nothing if there has been no EXECUTE AS. */
    public void revert() {
        if (identities.getFirst().noRevert()) {
            throw new BrokerException(
                    SqlErrorNumber.CANNOT_REVERT,
                    "The session runs as '" + current().name() + "' WITH NO REVERT, so it cannot go back.");
        }
        if (identities.size() > 1) {
            identities.pop();
        }
    }
}
