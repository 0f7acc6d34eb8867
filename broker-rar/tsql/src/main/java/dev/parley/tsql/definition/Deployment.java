package dev.parley.tsql.definition;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.Draft;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One idempotent load of scripts, object by object, each after those that it refers to. */
public final class Deployment {

    private static final Logger LOG = LoggerFactory.getLogger(Deployment.class);

    private final Draft draft;
    private final History history;

    public Deployment(Definitions current) {
        draft = new Draft(current);
        history = new History(current.declared());
    }

    public Definitions apply(List<DefinitionScript> scripts) {
        Map<Definition.Subject, Declaration> objects = new LinkedHashMap<>();
        for (DefinitionScript script : scripts) {
            for (Definition statement : script.statements()) {
                objects.computeIfAbsent(statement.subject(), subject -> new Declaration())
                        .add(script, statement);
            }
        }
        objects.entrySet().stream()
                .sorted(Comparator.comparing(object -> object.getKey().kind()))
                .forEachOrdered(object -> load(object.getValue()));
        scripts.stream().filter(script -> !history.wasApplied(script)).forEach(history::recordApplied);
        return draft.finish(history.declared());
    }

    private void load(Declaration object) {
        Definition first = object.first();
        boolean missing = first.id(draft).isEmpty();
        if (missing) {
            first.at().run(() -> first.execute(draft));
        }
        object.statements().forEach(statement -> statement.at().run(() -> statement.check(draft)));
        int id = first.id(draft).orElseThrow();
        Set<String> changed = new TreeSet<>(missing ? object.options().keySet() : Set.of());
        for (DefinitionScript script : object.scripts()) {
            if (missing || !history.wasApplied(script)) {
                Declaration own = object.in(script);
                changed.addAll(changes(script, own, id));
                history.recordSaid(script, id, own.options());
            }
        }
        changed.forEach(option -> alter(object, id, option));
        warnOfSuperseded(object, id, changed);
    }

    private void alter(Declaration object, int id, String option) {
        Definition source = object.sourceOf(option);
        source.at().run(() -> source.alter(draft, option));
        String value = source.options().getOrDefault(option, source.defaults().get(option));
        history.recordLatest(id, option, requireNonNull(value));
    }

    /** Whoever rolls a release back expects its settings back, and should learn why they did not come. */
    private void warnOfSuperseded(Declaration object, int id, Set<String> changed) {
        Map<String, String> latest = history.latest(id);
        object.options().forEach((option, value) -> {
            if (!changed.contains(option) && !latest.getOrDefault(option, value).equals(value)) {
                Definition source = object.sourceOf(option);
                LOG.warn(
                        "{}: {} of {} is left as it is, because a later script set it otherwise. That is normal in a"
                                + " rolling upgrade. To go back, add a comment to this script and deploy it again; if"
                                + " the later script is another application's, make the two agree.",
                        source.at(),
                        option,
                        source.subject().name());
            }
        });
    }

    /** The options that a new text changes, measured against what was last said and not against the catalog. */
    private Set<String> changes(DefinitionScript script, Declaration own, int id) {
        Optional<Map<String, String>> said = history.said(script, id);
        Map<String, String> base = said.orElseGet(() -> baseOfNewcomer(own.first(), id));
        Map<String, String> options = own.options();
        Set<String> changed = new HashSet<>(options.keySet());
        changed.removeIf(option -> Objects.equals(options.get(option), base.get(option)));

        // An option that was removed goes back to its default, unless somebody has set it otherwise since.
        List<Map<String, String>> earlier = said.map(List::of).orElseGet(() -> history.saidByTwins(script, id));
        own.first().actual(draft).forEach((option, actual) -> {
            if (!options.containsKey(option) && earlier.stream().anyMatch(old -> actual.equals(old.get(option)))) {
                changed.add(option);
            }
        });
        return changed;
    }

    /** A script that names an object for the first time changes only what it says differently from other scripts. */
    private Map<String, String> baseOfNewcomer(Definition statement, int id) {
        Map<String, String> base = new HashMap<>();
        if (statement.creates()) {
            base.putAll(statement.presumed());
            base.putAll(history.latest(id));
        }
        return base;
    }
}
