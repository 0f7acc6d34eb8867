package dev.parley.engine.projection;

import dev.parley.engine.catalog.Access;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.Grant;
import dev.parley.engine.catalog.object.Ownership;
import dev.parley.engine.catalog.object.Permission;
import dev.parley.engine.catalog.object.Principal;
import dev.parley.engine.catalog.object.Securable;
import dev.parley.engine.sql.CatalogProjection.PermissionRule;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** States what {@link Access#allows} decides as a list of rules, for the permissions that sending needs. */
final class PermissionRules {

    private static final Map<Permission, Securable.Kind> NEEDED = Map.of(
            Permission.SEND, Securable.Kind.SERVICE,
            Permission.RECEIVE, Securable.Kind.QUEUE,
            Permission.REFERENCES, Securable.Kind.CONTRACT);

    // The precedence of each ground for a decision.
    private static final int OWNER = 0;
    private static final int DENY = 1;
    private static final int GRANT = 2;

    private final Catalog catalog;
    private final Set<PermissionRule> rules = new LinkedHashSet<>();

    private PermissionRules(Catalog catalog) {
        this.catalog = catalog;
    }

    static List<PermissionRule> of(Catalog catalog) {
        PermissionRules all = new PermissionRules(catalog);
        NEEDED.forEach(all::addRulesFor);
        return List.copyOf(all.rules);
    }

    private void addRulesFor(Permission permission, Securable.Kind kind) {
        for (Ownership ownership : catalog.definitions().all(Ownership.class)) {
            if (ownership.of().kind() == kind && ownership.owner() != Principal.PUBLIC_ID) {
                add(permission, ownership.of().id(), ownership.owner(), OWNER);
            }
        }
        for (Grant grant : catalog.definitions().all(Grant.class)) {
            boolean onAll = grant.on().equals(Securable.DATABASE);
            if ((onAll || grant.on().kind() == kind) && Access.covers(grant.permission(), permission)) {
                add(permission, onAll ? null : grant.on().id(), grant.principal(), grant.denied() ? DENY : GRANT);
            }
        }
        catalog.contracts().all().stream()
                .filter(contract -> Access.isFree(permission, Securable.of(contract)))
                .forEach(contract -> add(permission, contract.id(), Principal.PUBLIC_ID, GRANT));
    }

    private void add(Permission permission, @Nullable Integer object, int principal, int ground) {
        Access access = catalog.access();
        Integer user = principal == Principal.PUBLIC_ID
                ? null
                : access.user(access.nameOf(principal)).orElse(principal);
        rules.add(new PermissionRule(permission.name(), object, user, ground, ground != DENY));
    }
}
