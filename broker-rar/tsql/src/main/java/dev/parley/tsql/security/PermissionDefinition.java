package dev.parley.tsql.security;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.object.Permission;
import dev.parley.engine.catalog.object.Principal;
import dev.parley.engine.catalog.object.Securable;
import dev.parley.tsql.definition.Definition.Subject;
import dev.parley.tsql.definition.PlainDefinition;
import dev.parley.tsql.definition.SecurableName;
import dev.parley.tsql.syntax.ScriptPosition;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** What a GRANT, DENY or REVOKE says of one principal on one object. Each permission is an option with no default. */
record PermissionDefinition(
        ScriptPosition at, String verb, List<Permission> permissions, SecurableName target, Name principal)
        implements PlainDefinition {

    @Override
    public Subject subject() {
        return new Subject(Kind.PERMISSION, principal.toString().toLowerCase(Locale.ROOT) + " on " + target.key());
    }

    @Override
    public boolean creates() {
        return false;
    }

    @Override
    public boolean isNoOp(Draft draft) {
        return verb.equals("REVOKE")
                && !(target.exists(draft) && draft.principals().knows(principal));
    }

    @Override
    public Optional<Integer> id(Draft draft) {
        return Optional.of(target.in(draft).id());
    }

    @Override
    public Optional<String> historyKey(Draft draft) {
        return Optional.of(draft.principals().named(principal).id() + "-on-" + target.kind() + "-"
                + target.in(draft).id());
    }

    @Override
    public Map<String, String> options() {
        return permissions.stream().distinct().collect(Collectors.toMap(Permission::name, permission -> verb));
    }

    @Override
    public void execute(Draft draft) {
        permissions.forEach(permission -> alter(draft, permission.name()));
    }

    @Override
    public void alter(Draft draft, String option) {
        Securable on = target.in(draft);
        Principal grantee = draft.principals().named(principal);
        Permission permission = Permission.valueOf(option);
        switch (verb) {
            case "GRANT" -> draft.grants().grant(grantee, permission, on);
            case "DENY" -> draft.grants().deny(grantee, permission, on);
            default -> draft.grants().revoke(grantee, permission, on);
        }
    }
}
