package dev.parley.tsql.deploy;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.object.Route;
import dev.parley.tsql.definition.Definition.Subject;
import dev.parley.tsql.definition.PlainDefinition;
import dev.parley.tsql.syntax.ScriptPosition;
import java.util.Map;
import java.util.Optional;

/** DROP ROUTE AutoCreatedLocal. It is the one DROP that a deployment carries out, as no script created that route. */
record AutoCreatedRouteDrop(ScriptPosition at) implements PlainDefinition {

    static final Subject SUBJECT = Subject.of(Kind.ROUTE, Route.AUTO_CREATED_LOCAL.name());

    @Override
    public Subject subject() {
        return Subject.DATABASE;
    }

    @Override
    public boolean creates() {
        return false;
    }

    @Override
    public Optional<Integer> id(Draft draft) {
        return Optional.of(0);
    }

    @Override
    public Map<String, String> options() {
        return Map.of("AutoCreatedLocal", "DROPPED");
    }

    @Override
    public void execute(Draft draft) {
        draft.routing().routes().find(Route.AUTO_CREATED_LOCAL.name()).ifPresent(draft.routing()::dropRoute);
    }

    @Override
    public void alter(Draft draft, String option) {
        execute(draft);
    }
}
