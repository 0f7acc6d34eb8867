package dev.parley.engine.security;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.Access;
import dev.parley.engine.catalog.BuiltIn;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.ExecuteAs;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Principal;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.request.ReceiveSource;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides whom sessions and listeners run as. Thread-safe. */
public final class Callers {
    private final Catalogs catalogs;
    private final boolean requireUser;

    @SuppressWarnings("ThreadLocalUsage") // The field is not static, as each broker has its own users.
    private final ThreadLocal<@Nullable Caller> delivering = new ThreadLocal<>();

    public Callers(Catalogs catalogs, boolean requireUser) {
        this.catalogs = catalogs;
        this.requireUser = requireUser;
    }

    /**
     * Authenticates a session, and returns the supplier of its user for each statement. A session with no credentials
     * takes the user from its current thread, so it does not keep a delivery's user after the delivery.
     */
    public Supplier<Caller> signOn(@Nullable Credentials credentials) {
        Caller caller = credentials == null ? current() : verify(credentials);
        return credentials == null ? this::current : () -> caller;
    }

    /** Whom a session with no credentials runs as on this thread. */
    public Caller current() {
        Caller user = delivering.get();
        if (user == null && requireUser) {
            throw new BrokerException(
                    BrokerException.LOGIN_FAILED,
                    "The session has no user, and the setting 'requireUser' is on. Give a login and its password, or"
                            + " have the server sign the connection factory on.");
        }
        return user == null ? Caller.OWNER : user;
    }

    /**
     * The EXECUTE AS user of a listener's queue; null if there is none.
     *
     * @throws BrokerException if the listener may not be served
     */
    public @Nullable Caller ofListener(ReceiveSource source) {
        Catalog catalog = catalogs.current();
        Queue queue = source.queueIn(catalog);
        Caller user = executing(catalog, queue);
        if (user != null) {
            Authorizer.of(catalogs, user).receives(source);
        } else if (requireUser && queue.id() != BuiltIn.MAILBOX_QUEUE.id()) {
            throw new BrokerException(
                    BrokerException.LOGIN_FAILED,
                    "Queue %1$s names no user, and the setting 'requireUser' is on. Run ALTER QUEUE %1$s WITH ACTIVATION (EXECUTE AS 'user')."
                            .formatted(queue.name()));
        }
        return user;
    }

    /** Runs a listener, with this thread's sessions as its user. */
    public void during(@Nullable Caller user, Runnable listener) {
        delivering.set(user);
        try {
            listener.run();
        } finally {
            // Removing the entry would cost each delivery a new one. A null value keeps no class loaded.
            delivering.set(null);
        }
    }

    /** The user that an EXECUTE AS names. */
    public static Caller named(Catalog catalog, String name) {
        return withId(
                catalog,
                catalog.access()
                        .user(name)
                        .orElseThrow(() -> new BrokerException(
                                ErrorNumber.CANNOT_IMPERSONATE,
                                "There is no user '%s' to execute as. Check the name, or run CREATE USER %s WITHOUT LOGIN."
                                        .formatted(name, QualifiedName.quote(name)))));
    }

    /** The user that a queue's EXECUTE AS clause means; null if it has none. */
    public static @Nullable Caller executing(Catalog catalog, Queue queue) {
        ExecuteAs clause = queue.activation().executeAs();
        if (clause == null) {
            return null;
        }
        if (clause instanceof ExecuteAs.User user) {
            return named(catalog, user.name());
        }
        return clause == ExecuteAs.Keyword.OWNER
                ? withId(catalog, catalog.access().ownerOf(queue))
                : Caller.OWNER;
    }

    static Principal principal(Catalog catalog, int id) {
        return catalog.definitions().all(Principal.class).stream()
                .filter(principal -> principal.id() == id)
                .findFirst()
                .orElseThrow();
    }

    private static Caller withId(Catalog catalog, int id) {
        return new Caller(id, catalog.access().nameOf(id));
    }

    private Caller verify(Credentials credentials) {
        Catalog known = catalogs.current();
        Catalog catalog = known;
        if (!admits(known.access(), credentials)) {
            // Another node may have made the login just now.
            catalog = catalogs.latest();
            if (catalog.version() == known.version() || !admits(catalog.access(), credentials)) {
                throw new BrokerException(
                        BrokerException.LOGIN_FAILED,
                        "Login failed for '%s'. Check the name and the password, and that the login is enabled and has a user."
                                .formatted(credentials.login()));
            }
        }
        Caller caller = named(catalog, credentials.login());
        Authorizer.of(catalogs, caller).connects();
        return caller;
    }

    private static boolean admits(Access access, Credentials credentials) {
        return access.passwordMatches(credentials.login(), credentials.password())
                && access.user(credentials.login()).isPresent();
    }
}
