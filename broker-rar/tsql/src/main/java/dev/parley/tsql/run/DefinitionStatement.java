package dev.parley.tsql.run;

import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.tsql.definition.CatalogChange;
import dev.parley.tsql.definition.Definition;
import dev.parley.tsql.definition.DefinitionContext;
import dev.parley.tsql.deploy.ScriptClassifier;
import dev.parley.tsql.syntax.Notice;
import dev.parley.tsql.syntax.ScriptPosition;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A statement that changes the catalog, whole or not at all.
 *
 * @param database the database in its object's three-part name, if it has one
 */
record DefinitionStatement(
        StatementOrigin origin,
        List<CatalogChange> changes,
        @Nullable String database) implements Statement {

    DefinitionStatement(StatementOrigin origin, List<CatalogChange> changes) {
        this(origin, changes, null);
    }

    @Override
    public Flow run(ScriptSession session) {
        changes.forEach(change -> session.databases().check(change, database));
        DefinitionContext context = session.broker().newDefinitionContext();
        session.perform(
                origin.at(),
                () -> session.transactions()
                        .define(draft ->
                                changes.forEach(change -> change.at().run(() -> change.execute(draft, context)))));
        for (CatalogChange change : changes) {
            if (change instanceof Definition definition) {
                definition.toPort().ifPresent(text -> session.output().notice(new Notice(origin.at(), text)));
            }
        }
        return Flow.NEXT;
    }

    @Override
    public Optional<ScriptPosition> creationAt() {
        return Optional.of(origin.at()).filter(at -> changes.stream().allMatch(DefinitionStatement::isCreation));
    }

    /** Checks the statement's names for the IF around it, before the condition is evaluated. */
    void checkGuarded(ScriptSession session) {
        changes.forEach(change -> session.databases()
                .checkGuarded(
                        change,
                        database,
                        definition -> session.transactions()
                                .definitions()
                                .test(draft -> definition.id(draft).isPresent())));
    }

    boolean isAboutQueue(QualifiedName name) {
        Definition.Subject queue = Definition.Subject.of(Definition.Kind.QUEUE, name);
        return changes.stream().anyMatch(change -> change.subject().equals(queue));
    }

    @Override
    public void classify(ScriptClassifier classifier) {
        changes.forEach(change -> classifier.take(change, origin.words(), database));
    }

    private static boolean isCreation(CatalogChange change) {
        return switch (change.subject().kind()) {
            case DATABASE -> false;
            case OWNER, PERMISSION -> true;
            default -> change instanceof Definition definition && definition.creates();
        };
    }
}
