package dev.parley.tsql.security;

import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.object.Permission;
import dev.parley.tsql.definition.CatalogChange;
import dev.parley.tsql.definition.OwnerDefinition;
import dev.parley.tsql.definition.SecurableName;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads GRANT, DENY, REVOKE and ALTER AUTHORIZATION, from the word after those. */
public final class PermissionParser {

    /** The permissions on tables, procedures and the like, which Parley does not have. */
    private static final Pattern FOREIGN = Pattern.compile(
            "EXEC|EXECUTE|INSERT|UPDATE|DELETE|SHOWPLAN|AUTHENTICATE( SERVER)?|CREATE (TABLE|VIEW|PROCEDURE|FUNCTION|TYPE|SCHEMA)|SUBSCRIBE QUERY NOTIFICATIONS");

    private static final String NO_DELEGATION = "Whoever has CONTROL on the database may grant.";

    private final Tokens tokens;
    private final Token verb;

    public PermissionParser(Tokens tokens, Token verb) {
        this.tokens = tokens;
        this.verb = verb;
    }

    public SecurityStatement permissions() {
        Unsupported.refuse(tokens, "GRANT OPTION", NO_DELEGATION);
        ScriptPosition at = tokens.at();
        List<String> names = tokens.list(this::words);
        Optional<SecurableName> target = tokens.take("ON") ? target() : Optional.of(SecurableName.database(at));
        tokens.oneOf("TO", "FROM");
        List<Name> principals = tokens.list(() -> new Name(tokens.name()));
        Unsupported.refuse(tokens, "WITH GRANT OPTION", NO_DELEGATION);
        tokens.take("CASCADE");
        if (tokens.take("AS")) {
            tokens.name();
        }
        if (isForeign(names)) {
            return new SecurityStatement.Foreign();
        }
        List<Permission> permissions =
                names.stream().map(name -> permission(at, name)).toList();
        SecurableName on = target.orElseThrow(() ->
                Unsupported.error(at, "A permission on a schema, a role or the like", "Name each queue or service."));
        return new SecurityStatement.Changes(principals.stream()
                .<CatalogChange>map(
                        principal -> new PermissionDefinition(verb.at(), verb.key(), permissions, on, principal))
                .toList());
    }

    public SecurityStatement authorization() {
        tokens.expect("ON");
        Optional<SecurableName> target = target().filter(object -> !object.isDatabase());
        tokens.expect("TO");
        Name owner = new Name(tokens.take("SCHEMA OWNER") ? "dbo" : tokens.name());
        return target.map(object -> SecurityStatement.of(new OwnerDefinition(verb.at(), object, owner)))
                .orElseGet(SecurityStatement.Foreign::new);
    }

    /**
     * Whether the permissions are only for objects that Parley lacks. SELECT together with INSERT or the like means a
     * table.
     */
    private boolean isForeign(List<String> names) {
        List<String> own =
                names.stream().filter(FOREIGN.asMatchPredicate().negate()).toList();
        return (own.size() < names.size() && own.stream().allMatch("SELECT"::equals))
                || (verb.isAny("GRANT") && names.equals(List.of("CONNECT SQL")));
    }

    private Optional<SecurableName> target() {
        Optional<SecurableName> target = SecurableName.read(tokens);
        if (target.isEmpty()) {
            tokens.moveTo(tokens.place() + (tokens.peek(1).isAny("::") ? 2 : 3));
            tokens.dottedName();
        }
        return target;
    }

    private String words() {
        List<String> words = new ArrayList<>();
        do {
            words.add(tokens.expect(Token.Kind.WORD, "a permission").key());
        } while (tokens.is(Token.Kind.WORD) && !tokens.peek().isAny("ON", "TO", "FROM"));
        return String.join(" ", words);
    }

    private static Permission permission(ScriptPosition at, String name) {
        return Stream.of(Permission.values())
                .filter(permission -> permission.sql().equals(name))
                .findFirst()
                .orElseThrow(() -> Unsupported.error(
                        at,
                        "The permission " + name,
                        "Parley has "
                                + Stream.of(Permission.values())
                                        .map(Permission::sql)
                                        .collect(Collectors.joining(", ")) + "."));
    }
}
