package dev.parley.engine.catalog.edit;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.Certificate;
import dev.parley.engine.catalog.object.Grant;
import dev.parley.engine.catalog.object.Ownership;
import dev.parley.engine.catalog.object.Permission;
import dev.parley.engine.catalog.object.Principal;
import dev.parley.engine.catalog.object.Securable;
import dev.parley.engine.error.ErrorNumber;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The permissions and the owners in a {@link Draft}. Dropping an object removes its permissions and its ownership. */
public final class Grants {

    private record Key(int principal, Permission permission, Securable on) {}

    private final Draft draft;
    private final DraftIndex<Key, Grant> grants;
    private final Lookup<Securable, Grant> grantsByObject;
    private final Lookup<Integer, Grant> grantsByPrincipal;
    private final DraftIndex<Securable, Ownership> owners;
    private final Lookup<Integer, Ownership> ownershipsByOwner;
    private final Lookup<Integer, Certificate> certificatesByOwner;

    Grants(Draft draft, Definitions from) {
        this.draft = draft;
        grants = new DraftIndex<>(
                draft,
                "permission",
                from.all(Grant.class),
                grant -> new Key(grant.principal(), grant.permission(), grant.on()));
        grantsByObject = grants.lookup(grant -> Stream.of(grant.on()));
        grantsByPrincipal = grants.lookup(grant -> Stream.of(grant.principal()));
        owners = new DraftIndex<>(draft, "ownership", from.all(Ownership.class), Ownership::of);
        ownershipsByOwner = owners.lookup(ownership -> Stream.of(ownership.owner()));
        certificatesByOwner = draft.keys().certificates().lookup(certificate -> Stream.of(certificate.owner()));
    }

    public Optional<Grant> find(Principal principal, Permission permission, Securable on) {
        return grants.find(new Key(principal.id(), permission, on));
    }

    public void grant(Principal principal, Permission permission, Securable on) {
        set(principal, permission, on, false);
    }

    public void deny(Principal principal, Permission permission, Securable on) {
        if (principal.id() == Principal.OWNER_ID) {
            throw new BrokerException(
                    ErrorNumber.NOT_FOUND, "Nothing can be denied to dbo, who owns the broker. Name another user.");
        }
        set(principal, permission, on, true);
    }

    /** Removes a GRANT or a DENY. */
    public void revoke(Principal principal, Permission permission, Securable on) {
        requireApplicable(permission, on);
        find(principal, permission, on).ifPresent(grants::removeAlone);
    }

    public int ownerOf(CatalogObject object) {

        if (object instanceof Certificate certificate) {
            return certificate.owner();
        }
        return owners.find(Securable.of(object)).map(Ownership::owner).orElse(Principal.OWNER_ID);
    }

    public void setOwner(CatalogObject object, Principal owner) {
        if (ownerOf(object) == owner.id()) {
            return;
        }
        Securable securable = Securable.of(object);
        if (owner.id() == Principal.PUBLIC_ID) {
            throw new BrokerException(ErrorNumber.NOT_FOUND, "The role public cannot own anything. Name a user.");
        }
        if (object.isBuiltIn() || object instanceof Principal || securable.equals(Securable.DATABASE)) {
            throw new BrokerException(
                    ErrorNumber.OWNER_FIXED,
                    "The owner of a user or of a built-in object cannot be changed. Use GRANT CONTROL.");
        }
        if (object instanceof Certificate certificate) {
            draft.keys().alterCertificate(certificate.withOwner(owner.id()));
        } else if (owner.id() == Principal.OWNER_ID) {
            owners.removeAlone(owners.get(securable));
        } else {
            owners.put(new Ownership(draft.newId(), securable, owner.id()));
        }
    }

    /** Removes the permissions of a principal that is being dropped. Refuses if it owns an object. */
    void forget(Principal principal) {
        Stream.concat(
                        ownershipsByOwner
                                .all(principal.id())
                                .flatMap(
                                        ownership -> draft.withId(ownership.of().id())),
                        certificatesByOwner.all(principal.id()))
                .findFirst()
                .ifPresent(owned -> {
                    throw new BrokerException(
                            ErrorNumber.PRINCIPAL_OWNS_OBJECTS,
                            "The " + principal + " cannot be dropped, because it owns " + Securable.sql(owned)
                                    + ". Drop that, or give it away with ALTER AUTHORIZATION.");
                });
        grantsByPrincipal.all(principal.id()).toList().forEach(grants::removeAlone);
    }

    /** The permissions on an object, and its ownership. */
    Stream<CatalogObject> on(Securable object) {
        return Stream.concat(grantsByObject.all(object), owners.find(object).stream());
    }

    void removeAllOn(CatalogObject dropped) {
        Securable object = Securable.of(dropped);
        if (!object.equals(Securable.DATABASE)) {
            grantsByObject.all(object).toList().forEach(grants::removeAlone);
            owners.find(object).ifPresent(owners::removeAlone);
        }
    }

    private void set(Principal principal, Permission permission, Securable on, boolean denied) {
        if (find(principal, permission, on)
                .filter(grant -> grant.denied() == denied)
                .isEmpty()) {
            revoke(principal, permission, on);
            grants.add(new Grant(draft.newId(), principal.id(), permission, on, denied));
        }
    }

    private static void requireApplicable(Permission permission, Securable on) {
        Set<Permission> possible = on.kind().permissions();
        if (!possible.contains(permission)) {
            throw new BrokerException(
                    ErrorNumber.PERMISSION_NOT_APPLICABLE,
                    "%s is no permission of this %s, which takes %s."
                            .formatted(
                                    permission.sql(),
                                    on.kind().sql().toLowerCase(Locale.ROOT),
                                    possible.stream().map(Permission::sql).collect(Collectors.joining(", "))));
        }
    }
}
