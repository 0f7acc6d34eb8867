package dev.parley.engine.catalog.edit;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.name.ExecuteAs;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.Permission;
import dev.parley.engine.catalog.object.Principal;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.catalog.object.RemoteServiceBinding;
import dev.parley.engine.catalog.object.Securable;
import dev.parley.engine.error.ErrorNumber;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The users and logins of a {@link Draft}. */
public final class Principals {

    private static final Name SYSTEM_ADMINISTRATOR = new Name("sa");

    private final Draft draft;
    private final DraftIndex<Name, Principal> users;
    private final DraftIndex<Name, Principal> logins;
    private final Lookup<Integer, Principal> usersByLogin;
    private final Lookup<Integer, RemoteServiceBinding> bindingsByUser;
    private final Lookup<Name, Queue> queuesByUser;

    Principals(Draft draft, Definitions from) {
        this.draft = draft;
        users = indexOf(draft, from, Principal.Kind.USER);
        logins = indexOf(draft, from, Principal.Kind.LOGIN);
        usersByLogin = users.lookup(user -> Stream.ofNullable(user.login()));
        bindingsByUser = draft.routing().bindings().lookup(binding -> Stream.of(binding.user()));
        queuesByUser = draft.queues()
                .lookup(queue -> queue.activation().executeAs() instanceof ExecuteAs.User user
                        ? Stream.of(new Name(user.name()))
                        : Stream.empty());
    }

    public DraftIndex<Name, Principal> of(Principal.Kind kind) {
        return kind == Principal.Kind.USER ? users : logins;
    }

    /**
     * Finds the user that a statement names, or else the login. The name sa means dbo, unless a principal has that
     * name.
     */
    public Principal named(Name name) {
        return users.find(name)
                .or(() -> logins.find(name))
                .orElseGet(() -> name.equals(SYSTEM_ADMINISTRATOR) ? Principal.DBO : users.get(name));
    }

    public boolean knows(Name name) {
        return users.find(name).or(() -> logins.find(name)).isPresent() || name.equals(SYSTEM_ADMINISTRATOR);
    }

    /** A new user is granted CONNECT on the database. */
    public Principal create(Principal.Kind kind, Name name, @Nullable Integer login, @Nullable String passwordHash) {
        Principal principal = new Principal(draft.newId(name), kind, name, login, passwordHash, false);
        of(kind).add(principal);
        requireOneIdentity(principal);
        if (kind == Principal.Kind.USER) {
            draft.grants().grant(principal, Permission.CONNECT, Securable.DATABASE);
        }
        return principal;
    }

    public void alter(Principal changed) {
        of(changed.kind()).replace(changed);
        requireOneIdentity(changed);
    }

    /** The principal's permissions are removed too. The user of a dropped login stays, with no login. */
    public void drop(Principal principal) {
        of(principal.kind()).requireOwn(principal);
        Drops.refuseIfUsed(principal.toString(), bindingsByUser, principal.id());
        if (principal.kind() == Principal.Kind.USER) {
            Drops.refuseIfUsed(principal.toString(), queuesByUser, principal.name());
        }
        draft.grants().forget(principal);
        usersByLogin.all(principal.id()).toList().forEach(user -> users.replace(user.withLogin(null)));
        of(principal.kind()).remove(principal);
    }

    Stream<CatalogObject> objects() {
        return Stream.concat(users.all().stream(), logins.all().stream());
    }

    private void requireOneIdentity(Principal principal) {
        Principal user = users.find(principal.name()).orElse(null);
        Principal login = logins.find(principal.name()).orElse(null);
        if (user != null && login != null && !Objects.equals(user.login(), login.id())) {
            throw new BrokerException(
                    ErrorNumber.PRINCIPAL_NAME_TAKEN,
                    "The name " + principal.name()
                            + " would stand for a login and for a user that is not that login's. Create the login first and the user FOR LOGIN, or choose another name.");
        }
        for (Principal other :
                Stream.ofNullable(principal.login()).flatMap(usersByLogin::all).toList()) {
            if (other.id() != principal.id()) {
                throw new BrokerException(
                        ErrorNumber.LOGIN_HAS_USER,
                        "The login of " + principal + " has " + other
                                + " already. One broker stands for master and the database alike, so use that user.");
            }
        }
    }

    private static DraftIndex<Name, Principal> indexOf(Draft draft, Definitions from, Principal.Kind kind) {
        return new DraftIndex<>(
                draft,
                kind.name().toLowerCase(Locale.ROOT),
                from.all(Principal.class).stream()
                        .filter(principal -> principal.kind() == kind)
                        .toList(),
                Principal::name);
    }
}
