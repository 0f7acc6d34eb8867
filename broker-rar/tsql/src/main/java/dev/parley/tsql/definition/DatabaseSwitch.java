package dev.parley.tsql.definition;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.tsql.definition.Definition.Subject;
import dev.parley.tsql.syntax.ScriptPosition;
import java.util.Map;
import java.util.Optional;

/** ENABLE_BROKER, DISABLE_BROKER or HONOR_BROKER_PRIORITY. */
public record DatabaseSwitch(ScriptPosition at, String option, boolean on) implements PlainDefinition {

    public static final String ENABLED = "ENABLE_BROKER";
    public static final String HONOR_PRIORITY = "HONOR_BROKER_PRIORITY";

    /** The reason given when a deployment or a start-up script may not enable a restored copy. */
    public static final String LEFT_TO_OPERATOR = "this broker is a restored copy, whose original may still be running."
            + " Choose ENABLE_BROKER, ERROR_BROKER_CONVERSATIONS or NEW_BROKER with the command line's run.";

    public boolean enables() {
        return option.equals(ENABLED) && on;
    }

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
    public void execute(Draft draft) {
        if (option.equals(ENABLED)) {
            draft.enableBroker(on);
        } else {
            draft.honorPriority(on);
        }
    }

    @Override
    public Map<String, String> options() {
        return Map.of(option, on ? "ON" : "OFF");
    }

    @Override
    public void alter(Draft draft, String changed) {
        execute(draft);
    }
}
