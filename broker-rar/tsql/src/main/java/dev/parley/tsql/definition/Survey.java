package dev.parley.tsql.definition;

import dev.parley.tsql.syntax.Lexed;
import dev.parley.tsql.syntax.Notice;
import dev.parley.tsql.syntax.Position;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.ScriptSize;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sorts the statements of a script into the definitions that a deployment takes and all that it passes over. */
public final class Survey {

    private final List<Definition> taken = new ArrayList<>();
    private final Set<Definition.Subject> dropped = new HashSet<>();
    private final List<Notice> passedOver = new ArrayList<>();
    private final List<Notice> toPort = new ArrayList<>();
    private final StringBuilder words = new StringBuilder();
    private int tokens;
    private @Nullable Position firstRouteDropped;

    public void read(Lexed batch) {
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

    public void take(Change change, String statement) {
        if (change instanceof Drop drop) {
            if (drop.subject().equals(FirstRouteRemoval.SUBJECT)) {
                firstRouteDropped = drop.at();
            } else {
                passOver(drop.at(), statement);
            }
            dropped.add(drop.subject());
            if (created(drop.subject()).isEmpty()) {
                forget(drop.subject());
            }
        } else if (change instanceof SchemaCollectionDefinition addition && !addition.creates()) {
            Definition create = created(addition.subject())
                    .orElseThrow(
                            () -> addition.at()
                                    .error(
                                            ScriptError.NOT_SUPPORTED,
                                            "This ALTER can be applied only after its CREATE in the same file. Put the schema in the CREATE."));
            taken.set(taken.indexOf(create), ((SchemaCollectionDefinition) create).with(addition));
        } else if (change instanceof ServiceDefinition service
                && !service.withdrawn().isEmpty()) {
            passOver(service.at(), "the DROP CONTRACT of " + statement);
            taken.add(service.withoutWithdrawals());
        } else if (change instanceof Definition definition) {
            if (definition.creates() && dropped.remove(definition.subject())) {
                forget(definition.subject());
            }
            taken.add(definition);
        }
    }

    public DefinitionScript finish(String fileName) {
        if (firstRouteDropped != null && created(FirstRouteRemoval.SUBJECT).isEmpty()) {
            taken.add(new FirstRouteRemoval(firstRouteDropped));
        }
        taken.forEach(definition -> definition.toPort().ifPresent(text -> port(new Notice(definition.at(), text))));
        passedOver.sort(Comparator.comparingInt(notice -> notice.at().line()));
        return new DefinitionScript(
                fileName,
                Digest.of(words.toString()),
                List.copyOf(taken),
                List.copyOf(passedOver),
                List.copyOf(toPort));
    }

    private Optional<Definition> created(Definition.Subject subject) {
        return taken.stream()
                .filter(earlier -> earlier.creates() && earlier.subject().equals(subject))
                .findFirst();
    }

    /** What a script says of an object on the way to dropping it, such as STATUS = OFF, is not meant for the next one. */
    private void forget(Definition.Subject subject) {
        List<Definition> stale = taken.stream()
                .filter(earlier -> earlier.subject().equals(subject))
                .toList();
        stale.forEach(earlier -> note(new Notice(
                earlier.at(), "Passed over this statement: the script goes on to drop " + subject.name() + ".")));
        taken.removeAll(stale);
    }
}
