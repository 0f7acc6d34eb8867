package dev.parley.tsql.deploy;

import static java.util.Objects.requireNonNull;

import dev.parley.tsql.definition.CatalogChange;
import dev.parley.tsql.definition.Definition;
import dev.parley.tsql.definition.Drop;
import dev.parley.tsql.definition.SchemaCollectionDefinition;
import dev.parley.tsql.definition.ServiceDefinition;
import dev.parley.tsql.definition.TextDigest;
import dev.parley.tsql.syntax.Notice;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.ScriptSize;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.TokenizedBatch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sorts the statements of a script into the definitions that a deployment takes and all that it passes over. */
public final class ScriptClassifier {

    /** The definitions that count, by their number in the script. */
    private final SortedMap<Integer, Definition> taken = new TreeMap<>();

    private final Map<Definition.Subject, List<Integer>> numbers = new HashMap<>();
    private final Set<Definition> forgotten = new HashSet<>();
    private final Set<Definition.Subject> dropped = new HashSet<>();
    private final Map<ScriptPosition, String> databases = new HashMap<>();
    private final GuardTracker guards = new GuardTracker();
    private final List<Notice> passedOver = new ArrayList<>();
    private final List<Notice> toPort = new ArrayList<>();
    private final StringBuilder words = new StringBuilder();
    private int tokens;
    private int definitions;
    private @Nullable ScriptPosition firstRouteDropped;
    private @Nullable String database;
    private boolean returned;

    public void read(TokenizedBatch batch) {
        returned = false;
        guards.end(GuardTracker.Reach.REST_OF_BATCH);
        tokens += batch.tokens().size() - 1;
        ScriptSize.requireTokens(tokens, "The script", batch.tokens().get(0).at());
        words.append(words.isEmpty() || batch.words().isEmpty() ? "" : "\0").append(batch.words());
    }

    public void note(Notice notice) {
        passedOver.add(notice);
    }

    public void passOver(ScriptPosition at, String statement) {
        note(new Notice(at, "Passed over " + statement + ": only the broker's definitions are applied."));
    }

    public void port(Notice what) {
        toPort.add(what);
    }

    public GuardTracker guards() {
        return guards;
    }

    /** Notes a USE statement. */
    public void use(String name) {
        database = returned ? database : name;
    }

    /** Notes a RETURN statement. */
    public void returns(ScriptPosition at) {
        if (guards.isCertain()) {
            returned = true;
        } else {
            guards.exit(at, GuardTracker.Reach.REST_OF_BATCH);
        }
    }

    /**
     * Notes a definition or a DROP. {@code named} is the database in the statement's own three-part name, if it has
     * one.
     */
    public void take(CatalogChange change, String statement, @Nullable String named) {
        if (returned) {
            note(new Notice(change.at(), "Passed over " + statement + ": it comes after a RETURN."));
            return;
        }
        Optional.ofNullable(named == null ? database : named).ifPresent(name -> databases.put(change.at(), name));
        if (change instanceof Drop drop) {
            drop(drop, statement);
        } else if (change instanceof SchemaCollectionDefinition addition && !addition.creates()) {
            int create = created(addition.subject(), addition.at())
                    .orElseThrow(
                            () -> addition.at()
                                    .error(
                                            SqlErrorNumber.NOT_SUPPORTED,
                                            "This ALTER can be applied only after its CREATE in the same file. Put the schema in the CREATE."));
            taken.put(create, ((SchemaCollectionDefinition) numbered(create)).with(addition));
            guards.add(addition);
        } else if (change instanceof ServiceDefinition service
                && !service.withdrawn().isEmpty()) {
            passOver(service.at(), "the DROP CONTRACT of " + statement);
            add(service.withoutWithdrawals());
        } else if (change instanceof Definition definition) {
            if (definition.creates() && dropped.remove(definition.subject())) {
                forget(definition.subject(), definition.at());
            }
            add(definition);
        }
    }

    public DefinitionScript finish(String fileName) {
        List<Definition> all = new ArrayList<>(taken.values());
        NameCollisions.checkUnnamed(all, databases);
        all.forEach(definition -> guards.define(definition.subject()));
        guards.check(definition -> !forgotten.contains(definition), databases);
        if (firstRouteDropped != null
                && all.stream()
                        .noneMatch(route -> route.creates() && route.subject().equals(AutoCreatedRouteDrop.SUBJECT))) {
            all.add(new AutoCreatedRouteDrop(firstRouteDropped));
        }
        // A CREATE and an ALTER may name the same procedure.
        Set<String> listed = new HashSet<>();
        all.forEach(definition ->
                definition.toPort().filter(listed::add).ifPresent(text -> port(new Notice(definition.at(), text))));
        passedOver.sort(Comparator.comparingInt(notice -> notice.at().line()));
        return new DefinitionScript(
                fileName,
                TextDigest.of(words.toString()),
                List.copyOf(all),
                Map.copyOf(databases),
                List.copyOf(passedOver),
                List.copyOf(toPort));
    }

    private void add(Definition definition) {
        numbers.computeIfAbsent(definition.subject(), unused -> new ArrayList<>())
                .add(definitions);
        taken.put(definitions++, definition);
        guards.add(definition);
    }

    private void drop(Drop drop, String statement) {
        if (drop.subject().equals(AutoCreatedRouteDrop.SUBJECT)) {
            firstRouteDropped = drop.at();
            guards.define(drop.subject());
            guards.add(new AutoCreatedRouteDrop(drop.at()));
        } else {
            passOver(drop.at(), statement);
        }
        dropped.add(drop.subject());
        if (created(drop.subject(), drop.at()).isEmpty()) {
            forget(drop.subject(), drop.at());
        }
    }

    private Definition numbered(int number) {
        return requireNonNull(taken.get(number));
    }

    private Optional<Integer> created(Definition.Subject subject, ScriptPosition statement) {
        return about(subject, statement)
                .filter(number -> numbered(number).creates())
                .findFirst();
    }

    /**
     * The numbers of an object's definitions so far, without those that were written for another database than this statement.
     */
    private Stream<Integer> about(Definition.Subject subject, ScriptPosition statement) {
        return numbers.getOrDefault(subject, List.of()).stream()
                .filter(number -> taken.containsKey(number)
                        && !NameCollisions.differ(databases.get(numbered(number).at()), databases.get(statement)));
    }

    /**
     * Discards what the script said of an object before dropping it. A STATUS = OFF, say, is not meant for its
     * replacement.
     */
    private void forget(Definition.Subject subject, ScriptPosition statement) {
        List<Definition> stale = about(subject, statement).toList().stream()
                .map(number -> requireNonNull(taken.remove(number)))
                .toList();
        stale.forEach(earlier -> note(new Notice(
                earlier.at(), "Passed over this statement: the script goes on to drop " + subject.written() + ".")));

        forgotten.addAll(stale);
    }
}
