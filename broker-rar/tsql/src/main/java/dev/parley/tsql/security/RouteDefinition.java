package dev.parley.tsql.security;

import static dev.parley.tsql.security.OptionDefinition.merged;
import static dev.parley.tsql.security.OptionDefinition.optional;
import static dev.parley.tsql.security.OptionDefinition.required;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.object.Route;
import dev.parley.tsql.definition.Definition.Subject;
import dev.parley.tsql.definition.DefinitionContext;
import dev.parley.tsql.syntax.ScriptPosition;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** CREATE or ALTER ROUTE. A lifetime counts from when it is set. */
record RouteDefinition(ScriptPosition at, boolean creates, Name name, Map<String, String> options)
        implements OptionDefinition {

    static final String SERVICE = "SERVICE_NAME";
    static final String INSTANCE = "BROKER_INSTANCE";
    static final String LIFETIME = "LIFETIME";
    static final String ADDRESS = "ADDRESS";

    @Override
    public Subject subject() {
        return Subject.of(Kind.ROUTE, name);
    }

    @Override
    public Optional<Integer> id(Draft draft) {
        return draft.routing().routes().find(name).map(Route::id);
    }

    @Override
    public Map<String, String> defaults() {
        return Map.of(SERVICE, "", INSTANCE, "");
    }

    @Override
    public Map<String, String> actual(Draft draft) {
        Route route = draft.routing().routes().get(name);
        return Map.of(SERVICE, Objects.toString(route.service(), ""), INSTANCE, Objects.toString(route.instance(), ""));
    }

    @Override
    public void create(Draft draft, DefinitionContext context, Map<String, String> values) {
        draft.routing()
                .createRoute(
                        name,
                        optional(values, SERVICE),
                        optional(values, INSTANCE),
                        deadline(values, context, Route.NEVER),
                        required(values, ADDRESS));
    }

    @Override
    public void set(Draft draft, DefinitionContext context, Map<String, String> changes) {
        Route before = draft.routing().routes().get(name);
        Map<String, String> values = merged(actual(draft), changes);
        draft.routing()
                .alterRoute(new Route(
                        before.id(),
                        before.name(),
                        optional(values, SERVICE),
                        optional(values, INSTANCE),
                        deadline(values, context, before.expiresAt()),
                        values.getOrDefault(ADDRESS, before.address())));
    }

    private static long deadline(Map<String, String> values, DefinitionContext context, long otherwise) {
        String seconds = values.get(LIFETIME);
        return seconds == null ? otherwise : context.now() + Long.parseLong(seconds) * 1000;
    }
}
