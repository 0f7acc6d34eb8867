package dev.parley.tsql.security;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.object.MasterKey;
import dev.parley.tsql.definition.Definition.Subject;
import dev.parley.tsql.definition.DefinitionContext;
import dev.parley.tsql.syntax.ScriptPosition;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** CREATE MASTER KEY. A script may create one in master and one in its database, so a second only adds its password. */
record MasterKeyDefinition(ScriptPosition at, @Nullable Password password) implements OptionDefinition {

    static final Subject SUBJECT = new Subject(Kind.MASTER_KEY, "the master key");

    @Override
    public Subject subject() {
        return SUBJECT;
    }

    @Override
    public Optional<Integer> id(Draft draft) {
        return draft.keys().masterKey().map(MasterKey::id);
    }

    @Override
    public Map<String, String> options() {
        return Map.of();
    }

    @Override
    public void create(Draft draft, DefinitionContext context, Map<String, String> values) {
        if (id(draft).isEmpty()) {
            context.keys(draft).createMasterKey(Password.textOf(password));
        } else if (password != null) {
            context.keys(draft).addPassword(password.text());
        }
    }

    @Override
    public void set(Draft draft, DefinitionContext context, Map<String, String> changes) {
        // It has no options.
    }
}
