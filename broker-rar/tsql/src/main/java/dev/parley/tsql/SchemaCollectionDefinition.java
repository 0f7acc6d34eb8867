package dev.parley.tsql;

import dev.parley.engine.catalog.Draft;
import dev.parley.engine.catalog.QualifiedName;
import dev.parley.engine.catalog.SchemaCollection;
import java.util.Map;
import java.util.Optional;

/** CREATE XML SCHEMA COLLECTION. */
record SchemaCollectionDefinition(Position at, QualifiedName name, String source) implements Definition {

    @Override
    public Subject subject() {
        return Subject.of(Kind.SCHEMA_COLLECTION, name);
    }

    @Override
    public Optional<Integer> id(Draft draft) {
        return draft.schemaCollections().find(name).map(SchemaCollection::id);
    }

    @Override
    public void execute(Draft draft) {
        draft.createSchemaCollection(name, source);
    }

    @Override
    public Map<String, String> options() {
        return Map.of("the schema text", Digest.of(source));
    }

    @Override
    public void alter(Draft draft, String option) {
        draft.alterSchemaCollection(draft.schemaCollections().get(name), source);
    }
}
