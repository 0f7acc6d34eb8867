package dev.parley.tsql.run;

import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.tsql.definition.Change;
import dev.parley.tsql.definition.Definition;
import dev.parley.tsql.definition.Means;
import dev.parley.tsql.definition.Survey;
import dev.parley.tsql.syntax.Notice;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement that changes the catalog, whole or not at all.
 *
 * @param database the first part of the name of its object, if that has three
 */
record Define(Origin origin, List<Change> changes, @Nullable String database) implements Statement {

    Define(Origin origin, List<Change> changes) {
        this(origin, changes, null);
    }

    @Override
    public Flow run(Session session) {
        changes.forEach(change -> session.databases().check(change, database));
        Means means = Means.of(session.engine());
        session.perform(
                origin.at(),
                () -> session.transactions()
                        .define(draft ->
                                changes.forEach(change -> change.at().run(() -> change.execute(draft, means)))));
        for (Change change : changes) {
            if (change instanceof Definition definition) {
                definition.toPort().ifPresent(text -> session.output().notice(new Notice(origin.at(), text)));
            }
        }
        return Flow.NEXT;
    }

    /** For an IF around this statement, before its condition is tested. */
    void checkGuarded(Session session) {
        changes.forEach(change -> session.databases()
                .checkGuarded(change, database, () -> session.catalog().definitions()));
    }

    boolean isAboutQueue(QualifiedName name) {
        Definition.Subject queue = Definition.Subject.of(Definition.Kind.QUEUE, name);
        return changes.stream().anyMatch(change -> change.subject().equals(queue));
    }

    @Override
    public void survey(Survey survey) {
        changes.forEach(change -> survey.take(change, origin.words(), database));
    }
}
