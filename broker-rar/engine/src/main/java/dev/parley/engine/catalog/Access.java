package dev.parley.engine.catalog;

import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.Certificate;
import dev.parley.engine.catalog.object.Grant;
import dev.parley.engine.catalog.object.Ownership;
import dev.parley.engine.catalog.object.Permission;
import dev.parley.engine.catalog.object.Principal;
import dev.parley.engine.catalog.object.Securable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Who may do what, in one version of the catalog. A login and its user count together. Immutable. */
public final class Access {

    private final Map<Integer, Principal> principals = new HashMap<>();
    private final Map<Name, Principal> users = new HashMap<>();
    private final Map<Name, Principal> logins = new HashMap<>();
    private final Map<Integer, Integer> partners = new HashMap<>();
    private final Map<Securable, Integer> owners = new HashMap<>();
    private final Map<Securable, List<Grant>> grants;

    Access(Definitions definitions) {
        for (Principal principal : definitions.all(Principal.class)) {
            principals.put(principal.id(), principal);
            (principal.kind() == Principal.Kind.USER ? users : logins).put(principal.name(), principal);
            Integer login = principal.login();
            if (login != null) {
                partners.put(principal.id(), login);
                partners.put(login, principal.id());
            }
        }
        definitions.all(Ownership.class).forEach(ownership -> owners.put(ownership.of(), ownership.owner()));
        definitions
                .all(Certificate.class)
                .forEach(certificate -> owners.put(Securable.of(certificate), certificate.owner()));
        grants = definitions.all(Grant.class).stream().collect(Collectors.groupingBy(Grant::on));
    }

    /** The object's owner may do everything. For others, a DENY to them or to public overrides every GRANT. */
    public boolean allows(int principal, Permission permission, CatalogObject object) {
        return allows(principal, permission, Securable.of(object));
    }

    public boolean allows(int principal, Permission permission, Securable object) {
        if (principal == Principal.OWNER_ID) {
            return true;
        }
        if (!principals.containsKey(principal) || (permission == Permission.CONNECT && isDisabled(principal))) {
            return false;
        }
        if (same(principal, ownerOf(object))) {
            return true;
        }
        List<Grant> relevant = Stream.concat(
                        on(object).filter(grant -> covers(grant.permission(), permission)),
                        on(Securable.DATABASE).filter(grant -> reachesObjects(grant.permission(), permission)))
                .filter(grant -> grant.principal() == Principal.PUBLIC_ID || same(principal, grant.principal()))
                .toList();
        return relevant.isEmpty()
                ? isFree(permission, object)
                : relevant.stream().noneMatch(Grant::denied);
    }

    /** Whether the principal has CONNECT on the database. */
    public boolean mayConnect(int principal) {
        return allows(principal, Permission.CONNECT, Securable.DATABASE);
    }

    public int ownerOf(CatalogObject object) {
        return ownerOf(Securable.of(object));
    }

    /** Whether two principals are one, or a login and its user. */
    public boolean same(int one, int other) {
        return one == other || partners.getOrDefault(one, one) == other;
    }

    /** False once the principal has been dropped, as no id is used twice. */
    public boolean exists(int principal) {
        return principals.containsKey(principal);
    }

    public String nameOf(int principal) {
        Principal found = principals.get(principal);
        return found == null ? "a user that has been dropped" : found.name().text();
    }

    /** The id of the user with this name, or of the user of the login with this name. The role public is not a user. */
    public OptionalInt user(String name) {
        Principal user = users.get(new Name(name));
        if (user != null) {
            return user.id() == Principal.PUBLIC_ID ? OptionalInt.empty() : OptionalInt.of(user.id());
        }
        Principal login = logins.get(new Name(name));
        Integer partner = login == null ? null : partners.get(login.id());
        return partner == null ? OptionalInt.empty() : OptionalInt.of(partner);
    }

    /** Whether anybody can sign on with a password. */
    public boolean hasPasswords() {
        return principals.values().stream().anyMatch(principal -> principal.passwordHash() != null);
    }

    /** Checks the password of a login, or of a user that has its own. Only a repeat of the right password is fast. */
    public boolean passwordMatches(String login, String password) {
        Principal found = logins.getOrDefault(new Name(login), users.get(new Name(login)));
        return Passwords.matches(password, found == null || found.disabled() ? null : found.passwordHash());
    }

    private int ownerOf(Securable object) {
        return owners.getOrDefault(object, Principal.OWNER_ID);
    }

    private boolean isDisabled(int principal) {
        return Stream.of(principal, partners.getOrDefault(principal, principal))
                .map(principals::get)
                .anyMatch(found -> found != null && found.disabled());
    }

    private Stream<Grant> on(Securable object) {
        return grants.getOrDefault(object, List.of()).stream();
    }

    /**
     * Whether a permission on the database implies one on its objects. CONNECT does not extend to the broker endpoint.
     */
    private static boolean reachesObjects(Permission onDatabase, Permission wanted) {
        return onDatabase == Permission.CONTROL || (onDatabase == wanted && wanted != Permission.CONNECT);
    }

    /** Whether a GRANT or a DENY of one permission applies to another. */
    public static boolean covers(Permission given, Permission wanted) {
        return given == wanted || given == Permission.CONTROL;
    }

    /** Everyone may use the built-in contracts, such as DEFAULT. */
    public static boolean isFree(Permission permission, Securable object) {
        return permission == Permission.REFERENCES
                && object.kind() == Securable.Kind.CONTRACT
                && object.id() < CatalogObject.FIRST_USER_ID;
    }
}
