package dev.parley.tsql.definition;

import dev.parley.tsql.syntax.Lexed;
import dev.parley.tsql.syntax.Notice;
import dev.parley.tsql.syntax.Position;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.ScriptSize;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sorts the statements of a script into the definitions that a deployment takes and all that it passes over. */
public final class Survey {

    private final List<Definition> taken = new ArrayList<>();
    private final Set<Definition> forgotten = new HashSet<>();
    private final Set<Definition.Subject> dropped = new HashSet<>();
    private final Map<Position, String> databases = new HashMap<>();
    private final Guards guards = new Guards();
    private final List<Notice> passedOver = new ArrayList<>();
    private final List<Notice> toPort = new ArrayList<>();
    private final StringBuilder words = new StringBuilder();
    private int tokens;
    private @Nullable Position firstRouteDropped;
    private @Nullable String database;
    private boolean returned;

    public void read(Lexed batch) {
        returned = false;
        guards.end(Guards.Reach.REST_OF_BATCH);
        tokens += batch.tokens().size() - 1;
        ScriptSize.requireTokens(tokens, "The script", batch.tokens().get(0).at());
        words.append(words.isEmpty() || batch.words().isEmpty() ? "" : "\0").append(batch.words());
    }

    public void note(Notice notice) {
        passedOver.add(notice);
    }

    public void passOver(Position at, String statement) {
        note(new Notice(at, "Passed over " + statement + ": only the broker's definitions are applied."));
    }

    public void port(Notice what) {
        toPort.add(what);
    }

    public Guards guards() {
        return guards;
    }

    /** USE. */
    public void use(String name) {
        database = returned ? database : name;
    }

    /** RETURN. */
    public void returns(Position at) {
        if (guards.isCertain()) {
            returned = true;
        } else {
            guards.exit(at, Guards.Reach.REST_OF_BATCH);
        }
    }

    /** With the database that the statement itself names, if it does. */
    public void take(Change change, String statement, @Nullable String named) {
        if (returned) {
            note(new Notice(change.at(), "Passed over " + statement + ": it comes after a RETURN."));
            return;
        }
        Optional.ofNullable(named == null ? database : named).ifPresent(name -> databases.put(change.at(), name));
        if (change instanceof Drop drop) {
            drop(drop, statement);
        } else if (change instanceof SchemaCollectionDefinition addition && !addition.creates()) {
            Definition create = created(addition.subject(), addition.at())
                    .orElseThrow(
                            () -> addition.at()
                                    .error(
                                            ScriptError.NOT_SUPPORTED,
                                            "This ALTER can be applied only after its CREATE in the same file. Put the schema in the CREATE."));
            taken.set(taken.indexOf(create), ((SchemaCollectionDefinition) create).with(addition));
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
        Namesakes.checkUnnamed(taken, databases);
        taken.forEach(definition -> guards.define(definition.subject()));
        guards.check(definition -> !forgotten.contains(definition), databases);
        if (firstRouteDropped != null
                && taken.stream()
                        .noneMatch(route -> route.creates() && route.subject().equals(FirstRouteRemoval.SUBJECT))) {
            taken.add(new FirstRouteRemoval(firstRouteDropped));
        }
        taken.forEach(definition -> definition.toPort().ifPresent(text -> port(new Notice(definition.at(), text))));
        passedOver.sort(Comparator.comparingInt(notice -> notice.at().line()));
        return new DefinitionScript(
                fileName,
                Digest.of(words.toString()),
                List.copyOf(taken),
                Map.copyOf(databases),
                List.copyOf(passedOver),
                List.copyOf(toPort));
    }

    private void add(Definition definition) {
        taken.add(definition);
        guards.add(definition);
    }

    private void drop(Drop drop, String statement) {
        if (drop.subject().equals(FirstRouteRemoval.SUBJECT)) {
            firstRouteDropped = drop.at();
            guards.define(drop.subject());
            guards.add(new FirstRouteRemoval(drop.at()));
        } else {
            passOver(drop.at(), statement);
        }
        dropped.add(drop.subject());
        if (created(drop.subject(), drop.at()).isEmpty()) {
            forget(drop.subject(), drop.at());
        }
    }

    private Optional<Definition> created(Definition.Subject subject, Position statement) {
        return about(subject, statement).filter(Definition::creates).findFirst();
    }

    /** What has been taken on an object, leaving out its namesakes in other databases than a statement's. */
    private Stream<Definition> about(Definition.Subject subject, Position statement) {
        return taken.stream()
                .filter(earlier -> earlier.subject().equals(subject)
                        && !Namesakes.differ(databases.get(earlier.at()), databases.get(statement)));
    }

    /** What a script says of an object on the way to dropping it, such as STATUS = OFF, is not meant for the next one. */
    private void forget(Definition.Subject subject, Position statement) {
        List<Definition> stale = about(subject, statement).toList();
        stale.forEach(earlier -> note(new Notice(
                earlier.at(), "Passed over this statement: the script goes on to drop " + subject.written() + ".")));
        taken.removeAll(stale);
        forgotten.addAll(stale);
    }
}
