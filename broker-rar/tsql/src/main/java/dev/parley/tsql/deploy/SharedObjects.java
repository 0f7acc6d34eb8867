package dev.parley.tsql.deploy;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.tsql.definition.CatalogChange;
import dev.parley.tsql.definition.DefinitionContext;
import dev.parley.tsql.definition.Drop;
import dev.parley.tsql.definition.SharedDefinition;
import dev.parley.tsql.syntax.SqlErrorNumber;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs a script's statements on the objects that two databases may both create: message types, contracts and schema
 * collections. The broker keeps one object for both, until the last of them drops it.
 *
 * @param database the one that the statement is for; null if the script names none, and then it is for all
 */
public record SharedObjects(Draft draft, @Nullable String database) {
    /** Stands for whichever database created an object with no USE. */
    private static final String UNNAMED = "";

    /** Runs a statement of any kind, and gives a notice if another database has its object too. */
    public Optional<String> execute(CatalogChange change, DefinitionContext context) {
        String own = database;
        Optional<Integer> id = own == null ? Optional.empty() : sharedId(change);
        if (own == null || id.isEmpty()) {
            change.execute(draft, context);
            if (own != null) {
                sharedId(change).ifPresent(created -> draft.databases().set(created, List.of(own)));
            }
            return Optional.empty();
        }
        List<String> all = draft.databases().of(id.get());
        if (change instanceof SharedDefinition definition && definition.creates() && !includesOwn(all)) {
            return Optional.of(join(definition, id.get(), own));
        }
        String ownEntry = includesOwn(all) ? own : UNNAMED;
        List<String> others =
                all.stream().filter(name -> !name.equalsIgnoreCase(ownEntry)).toList();
        String subject = change.subject().written();
        if (change instanceof Drop && !others.isEmpty()) {
            draft.databases().set(id.get(), others);
            return Optional.of(subject + " stays, since " + list(others)
                    + " has it too. It goes with the last database's DROP, or a DROP with no USE.");
        }
        change.execute(draft, context);
        return others.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "This also changes " + subject + " for " + list(others) + ", since a broker is one database.");
    }

    /** Whether this is a CREATE of an object that only other databases are known to have. */
    public boolean isOfOthers(CatalogChange change) {
        return database != null
                && change instanceof SharedDefinition definition
                && definition.creates()
                && sharedId(change)
                        .map(draft.databases()::of)
                        .filter(all -> !all.isEmpty() && !includesOwn(all))
                        .isPresent();
    }

    private String join(SharedDefinition definition, int id, String own) {
        List<String> recorded = draft.databases().of(id);
        List<String> others = recorded.isEmpty() ? List.of(UNNAMED) : recorded;
        String subject = definition.subject().written();
        if (!definition.describes(draft)) {
            throw definition
                    .at()
                    .error(
                            SqlErrorNumber.CONFLICT,
                            "%s.%s differs from the %s that %s has, and the two would become one object, since a broker is one database. Define them alike, or rename one."
                                    .formatted(QualifiedName.quote(own), subject, subject, list(others)));
        }
        List<String> all = new ArrayList<>(others);
        all.add(own);
        draft.databases().set(id, all);
        return "Nothing to create: " + list(others) + " has the same " + subject
                + ", and the two databases now share it.";
    }

    private Optional<Integer> sharedId(CatalogChange change) {
        Optional<Integer> id = change instanceof SharedDefinition definition
                ? definition.id(draft)
                : change instanceof Drop drop ? drop.sharedId().apply(draft) : Optional.empty();
        return id.filter(found -> found >= CatalogObject.FIRST_USER_ID);
    }

    private boolean includesOwn(List<String> databases) {
        return databases.stream().anyMatch(name -> name.equalsIgnoreCase(database));
    }

    private static String list(List<String> databases) {
        return databases.stream()
                .map(name -> name.equals(UNNAMED) ? "an earlier script" : "database " + QualifiedName.quote(name))
                .collect(Collectors.joining(" and "));
    }
}
