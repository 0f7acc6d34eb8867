package dev.parley.tsql.definition;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.object.Securable;
import dev.parley.tsql.definition.Definition.Subject;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.Tokens;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** ALTER AUTHORIZATION, or the AUTHORIZATION of a CREATE. */
public record OwnerDefinition(ScriptPosition at, SecurableName target, Name owner) implements PlainDefinition {

    /** Reads the clause that may follow the name in a CREATE. */
    public static Optional<CatalogChange> clause(Tokens tokens, Securable.Kind kind, String name) {
        if (!tokens.take("AUTHORIZATION")) {
            return Optional.empty();
        }
        ScriptPosition at = tokens.at();
        return Optional.of(new OwnerDefinition(at, new SecurableName(at, kind, name), new Name(tokens.name())));
    }

    @Override
    public Subject subject() {
        return new Subject(Kind.OWNER, target.key());
    }

    @Override
    public boolean creates() {
        return false;
    }

    @Override
    public Optional<Integer> id(Draft draft) {
        return Optional.of(target.in(draft).id());
    }

    @Override
    public Optional<String> historyKey(Draft draft) {
        return Optional.of("owner-" + target.kind() + "-" + target.in(draft).id());
    }

    @Override
    public Map<String, String> options() {
        return Map.of("AUTHORIZATION", owner.text().toLowerCase(Locale.ROOT));
    }

    @Override
    public void execute(Draft draft) {
        draft.grants().setOwner(target.object(draft), draft.principals().named(owner));
    }

    @Override
    public void alter(Draft draft, String option) {
        execute(draft);
    }
}
