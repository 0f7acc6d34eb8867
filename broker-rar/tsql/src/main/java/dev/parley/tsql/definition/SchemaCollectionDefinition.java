package dev.parley.tsql.definition;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.SchemaCollection;
import dev.parley.engine.xml.SchemaSet;
import dev.parley.tsql.definition.Definition.Subject;
import dev.parley.tsql.syntax.ScriptPosition;
import java.util.Map;
import java.util.Optional;

/** CREATE XML SCHEMA COLLECTION, or the ALTER that adds to one. */
public record SchemaCollectionDefinition(ScriptPosition at, boolean creates, QualifiedName name, String source)
        implements SharedDefinition {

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
        if (creates) {
            draft.createSchemaCollection(name, source);
        } else {
            SchemaCollection collection = draft.schemaCollections().get(name);
            draft.alterSchemaCollection(collection, after(collection.source()));
        }
        SchemaSet.requireUsable(name, draft.schemaCollections().get(name).source());
    }

    /** Merges the schemas of a later ALTER into this CREATE. */
    public SchemaCollectionDefinition with(SchemaCollectionDefinition addition) {
        return new SchemaCollectionDefinition(at, true, name, addition.after(source));
    }

    private String after(String earlier) {
        return earlier + "\n" + source.replaceFirst("^\\s*<\\?xml\\s[^>]*\\?>", "");
    }

    @Override
    public boolean describes(Draft draft) {
        return source.strip()
                .equals(draft.schemaCollections().get(name).source().strip());
    }

    @Override
    public Map<String, String> options() {
        return Map.of("the schema text", TextDigest.of(source));
    }

    @Override
    public void alter(Draft draft, String option) {
        draft.alterSchemaCollection(draft.schemaCollections().get(name), source);
        SchemaSet.requireUsable(name, source);
    }
}
