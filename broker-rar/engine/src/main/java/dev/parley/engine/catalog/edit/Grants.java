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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The permissions and the owners in a {@link Draft}. Dropping an object removes its permissions and its ownership. */
public final class Grants {

    private final Draft draft;
    private final List<Grant> grants;
    private final Map<Securable, Ownership> owners = new HashMap<>();

    Grants(Draft draft, Definitions from) {
        this.draft = draft;
        grants = new ArrayList<>(from.all(Grant.class));
        from.all(Ownership.class).forEach(ownership -> owners.put(ownership.of(), ownership));
    }

    public Optional<Grant> find(Principal principal, Permission permission, Securable on) {
        return grants.stream()
                .filter(grant -> grant.principal() == principal.id()
                        && grant.permission() == permission
                        && grant.on().equals(on))
                .findFirst();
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
        find(principal, permission, on).ifPresent(grants::remove);
    }

    public int ownerOf(CatalogObject object) {
        Ownership ownership = owners.get(Securable.of(object));
        if (object instanceof Certificate certificate) {
            return certificate.owner();
        }
        return ownership == null ? Principal.OWNER_ID : ownership.owner();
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
            owners.remove(securable);
        } else {
            owners.put(securable, new Ownership(draft.newId(), securable, owner.id()));
        }
    }

    /** Removes the permissions of a principal that is being dropped. Refuses if it owns an object. */
    void forget(Principal principal) {
        draft.objects()
                .filter(object -> ownerOf(object) == principal.id())
                .findFirst()
                .ifPresent(owned -> {
                    throw new BrokerException(
                            ErrorNumber.PRINCIPAL_OWNS_OBJECTS,
                            "The " + principal + " cannot be dropped, because it owns " + Securable.sql(owned)
                                    + ". Drop that, or give it away with ALTER AUTHORIZATION.");
                });
        grants.removeIf(grant -> grant.principal() == principal.id());
    }

    /** The grants and ownerships that concern the database or one of these objects. */
    Stream<CatalogObject> about(List<CatalogObject> objects) {
        Set<Securable> present = objects.stream().map(Securable::of).collect(Collectors.toCollection(HashSet::new));
        present.add(Securable.DATABASE);
        return Stream.concat(
                grants.stream().filter(grant -> present.contains(grant.on())),
                owners.values().stream().filter(ownership -> present.contains(ownership.of())));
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
