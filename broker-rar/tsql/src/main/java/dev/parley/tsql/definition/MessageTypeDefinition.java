package dev.parley.tsql.definition;

import dev.parley.Validation;
import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.catalog.object.SchemaCollection;
import dev.parley.tsql.definition.Definition.Subject;
import dev.parley.tsql.syntax.ScriptPosition;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** CREATE or ALTER MESSAGE TYPE. The validation is null if the statement gives none. */
record MessageTypeDefinition(
        ScriptPosition at,
        boolean creates,
        String name,
        @Nullable Validation validation,
        @Nullable Reference<QualifiedName> schemas)
        implements SharedDefinition {

    private static final String VALIDATION = "VALIDATION";

    @Override
    public Subject subject() {
        return Subject.of(Kind.MESSAGE_TYPE, name);
    }

    @Override
    public Optional<Integer> id(Draft draft) {
        return draft.messageTypes().find(name).map(MessageType::id);
    }

    @Override
    public void execute(Draft draft) {
        if (creates) {
            draft.createMessageType(name, Objects.requireNonNullElse(validation, Validation.NONE), collection(draft));
        } else {
            alter(draft, VALIDATION);
        }
    }

    @Override
    public boolean describes(Draft draft) {
        return valueOf(VALIDATION).equals(actual(draft).get(VALIDATION));
    }

    @Override
    public Map<String, String> options() {
        return validation == null ? Map.of() : option(validation, schemas == null ? null : schemas.name());
    }

    @Override
    public Map<String, String> defaults() {
        return option(Validation.NONE, null);
    }

    @Override
    public Map<String, String> actual(Draft draft) {
        MessageType type = draft.messageTypes().get(name);
        Integer id = type.schemaCollection();
        return option(
                type.validation(),
                id == null ? null : draft.schemaCollections().byId(id).name());
    }

    @Override
    public void alter(Draft draft, String option) {
        draft.alterMessageType(
                draft.messageTypes().get(name),
                Objects.requireNonNullElse(validation, Validation.NONE),
                collection(draft));
    }

    private @Nullable SchemaCollection collection(Draft draft) {
        return schemas == null ? null : schemas.in(draft.schemaCollections());
    }

    private static Map<String, String> option(Validation validation, @Nullable QualifiedName collection) {
        return Map.of(VALIDATION, validation + (collection == null ? "" : " " + Definition.folded(collection)));
    }
}
