package dev.parley.tsql.security;

import static dev.parley.tsql.security.OptionDefinition.merged;
import static dev.parley.tsql.security.OptionDefinition.required;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.object.RemoteServiceBinding;
import dev.parley.tsql.definition.Definition.Subject;
import dev.parley.tsql.definition.DefinitionContext;
import dev.parley.tsql.syntax.ScriptPosition;
import java.util.Map;
import java.util.Optional;

/** CREATE or ALTER REMOTE SERVICE BINDING. */
record BindingDefinition(ScriptPosition at, boolean creates, Name name, Map<String, String> options)
        implements OptionDefinition {

    static final String SERVICE = "TO SERVICE";
    static final String USER = "USER";
    static final String ANONYMOUS = "ANONYMOUS";

    @Override
    public Subject subject() {
        return Subject.of(Kind.BINDING, name);
    }

    @Override
    public Optional<Integer> id(Draft draft) {
        return draft.routing().bindings().find(name).map(RemoteServiceBinding::id);
    }

    @Override
    public Map<String, String> defaults() {
        return Map.of(ANONYMOUS, "OFF");
    }

    @Override
    public Map<String, String> actual(Draft draft) {
        return Map.of(ANONYMOUS, draft.routing().bindings().get(name).anonymous() ? "ON" : "OFF");
    }

    @Override
    public void create(Draft draft, DefinitionContext context, Map<String, String> values) {
        draft.routing().createBinding(name, required(values, SERVICE), user(draft, values), isAnonymous(values));
    }

    @Override
    public void set(Draft draft, DefinitionContext context, Map<String, String> changes) {
        RemoteServiceBinding before = draft.routing().bindings().get(name);
        Map<String, String> values = merged(actual(draft), changes);
        draft.routing()
                .alterBinding(new RemoteServiceBinding(
                        before.id(),
                        before.name(),
                        values.getOrDefault(SERVICE, before.service()),
                        values.containsKey(USER) ? user(draft, values) : before.user(),
                        isAnonymous(values)));
    }

    private static int user(Draft draft, Map<String, String> values) {
        return draft.principals().named(new Name(required(values, USER))).id();
    }

    private static boolean isAnonymous(Map<String, String> values) {
        return required(values, ANONYMOUS).equals("ON");
    }
}
