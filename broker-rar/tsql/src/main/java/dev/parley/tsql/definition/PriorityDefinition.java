package dev.parley.tsql.definition;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.object.Priority;
import dev.parley.tsql.definition.Definition.Subject;
import dev.parley.tsql.syntax.ScriptPosition;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** CREATE or ALTER BROKER PRIORITY. A criterion that is ANY has the empty string for its value. */
record PriorityDefinition(ScriptPosition at, boolean creates, Name name, Map<String, String> options)
        implements PlainDefinition {

    static final String CONTRACT = "CONTRACT_NAME";
    static final String LOCAL = "LOCAL_SERVICE_NAME";
    static final String REMOTE = "REMOTE_SERVICE_NAME";
    static final String LEVEL = "PRIORITY_LEVEL";

    @Override
    public Subject subject() {
        return Subject.of(Kind.PRIORITY, name);
    }

    @Override
    public Optional<Integer> id(Draft draft) {
        return draft.priorities().find(name).map(Priority::id);
    }

    @Override
    public void execute(Draft draft) {
        if (creates) {
            Priority wanted = changed(draft, 0, defaults(), options);
            draft.createPriority(name, wanted.criteria(), wanted.level());
        } else {
            set(draft, options);
        }
    }

    @Override
    public Map<String, String> defaults() {
        return Map.of(CONTRACT, "", LOCAL, "", REMOTE, "", LEVEL, String.valueOf(Priority.DEFAULT_LEVEL));
    }

    @Override
    public Map<String, String> actual(Draft draft) {
        Priority priority = draft.priorities().get(name);
        Priority.Criteria criteria = priority.criteria();
        return Map.of(
                CONTRACT,
                criteria.contract() == null
                        ? ""
                        : draft.contracts().byId(criteria.contract()).name(),
                LOCAL,
                criteria.localService() == null
                        ? ""
                        : draft.services().byId(criteria.localService()).name(),
                REMOTE,
                Objects.toString(criteria.remoteService(), ""),
                LEVEL,
                String.valueOf(priority.level()));
    }

    @Override
    public void alter(Draft draft, String option) {
        set(draft, Map.of(option, valueOf(option)));
    }

    private void set(Draft draft, Map<String, String> changes) {
        Priority before = draft.priorities().get(name);
        Priority after = changed(draft, before.id(), actual(draft), changes);
        draft.alterPriority(new Priority(before.id(), before.name(), after.criteria(), after.level()));
    }

    private Priority changed(Draft draft, int id, Map<String, String> base, Map<String, String> changes) {
        Map<String, String> values = new HashMap<>(base);
        values.putAll(changes);
        values.values().removeIf(String::isEmpty);
        String contract = values.get(CONTRACT);
        String local = values.get(LOCAL);
        Priority.Criteria criteria = new Priority.Criteria(
                contract == null ? null : draft.contracts().get(contract).id(),
                local == null ? null : draft.services().get(local).id(),
                values.get(REMOTE));
        return new Priority(id, name, criteria, Integer.parseInt(values.get(LEVEL)));
    }
}
