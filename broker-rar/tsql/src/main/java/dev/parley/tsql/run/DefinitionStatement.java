package dev.parley.tsql.run;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.tsql.definition.CatalogChange;
import dev.parley.tsql.definition.Definition;
import dev.parley.tsql.definition.DefinitionContext;
import dev.parley.tsql.definition.QueueDefinition;
import dev.parley.tsql.definition.SharedDefinition;
import dev.parley.tsql.deploy.ScriptClassifier;
import dev.parley.tsql.deploy.SharedObjects;
import dev.parley.tsql.syntax.Notice;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.StatementOrigin;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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
        try {
            execute(session, changes);
        } catch (ScriptError e) {
            throw session.databases().explain(e, databaseIn(session));
        }
        return Flow.NEXT;
    }

    /**
     * Called after the IF around this statement, which may have skipped a CREATE because it found another database's
     * object. This database then shares that object if it can. The script did not ask for that, so a refusal is only a
     * notice.
     */
    void afterGuard(ScriptSession session) {
        String own = databaseIn(session);
        CatalogChange first = changes.get(0);
        if (own != null
                && first instanceof SharedDefinition
                && session.transactions()
                        .definitions()
                        .test(draft -> new SharedObjects(draft, own).isOfOthers(first))) {
            try {
                execute(session, List.of(first));
            } catch (ScriptError e) {
                if (e.errorNumber() == BrokerException.CLOSED) {
                    throw e;
                }
                String reason = "its IF passed over it. Database " + QualifiedName.quote(own)
                        + " does not share the existing object, which stays as it is. " + e.text();
                session.output().notice(origin.notice("Skipped", reason));
            }
        }
    }

    private void execute(ScriptSession session, List<CatalogChange> all) {
        DefinitionContext context = session.broker().newDefinitionContext();
        String own = databaseIn(session);
        // A set, since the changes may run more than once.
        Set<String> notices = new LinkedHashSet<>();
        session.runner()
                .perform(
                        origin.at(),
                        () -> session.transactions()
                                .define(draft -> all.forEach(change -> change.at()
                                        .get(() -> new SharedObjects(draft, own).execute(change, context))
                                        .ifPresent(notices::add))));
        for (CatalogChange change : all) {
            if (change instanceof Definition definition) {
                definition.warning(context).ifPresent(notices::add);
                if (!(definition instanceof QueueDefinition queue)
                        || session.procedures().noteIfMissing(queue.queue().name(), queue.procedure())) {
                    definition.toPort().ifPresent(notices::add);
                }
            }
        }
        notices.forEach(text -> session.output().notice(new Notice(origin.at(), text)));
    }

    private @Nullable String databaseIn(ScriptSession session) {
        return database == null ? session.databases().used() : database;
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
