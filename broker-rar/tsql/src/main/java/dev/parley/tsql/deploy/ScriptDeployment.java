package dev.parley.tsql.deploy;

import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.edit.Draft;
import dev.parley.tsql.definition.DatabaseSwitch;
import dev.parley.tsql.definition.Definition;
import dev.parley.tsql.definition.DefinitionContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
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
public final class ScriptDeployment {

    private static final Logger LOG = LoggerFactory.getLogger(ScriptDeployment.class);

    private final Draft draft;
    private final DeploymentHistory history;
    private final DefinitionContext context;
    private final boolean restored;

    public ScriptDeployment(Definitions current, DefinitionContext context) {
        this.context = context;
        restored = current.options().restored();
        draft = new Draft(current);
        history = new DeploymentHistory(current.declared());
    }

    public Definitions apply(List<DefinitionScript> scripts) {
        Map<Definition.Subject, ObjectStatements> objects = new LinkedHashMap<>();
        for (DefinitionScript script : scripts) {
            for (Definition statement : script.statements()) {
                objects.computeIfAbsent(statement.subject(), subject -> new ObjectStatements())
                        .add(script, statement);
            }
        }
        for (ObjectStatements object : objects.values()) {
            NameCollisions.check(object);
            object.checkAgreement();
        }
        objects.entrySet().stream()
                .sorted(Comparator.comparing(object -> object.getKey().kind()))
                .forEachOrdered(object -> load(object.getValue()));
        scripts.forEach(history::recordApplied);
        return draft.finish(history.declared());
    }

    private void load(ObjectStatements object) {
        if (object.statements().stream().allMatch(statement -> statement.isNoOp(draft))) {
            return;
        }
        Definition first = object.first();
        boolean absent = first.id(draft).isEmpty();
        if (absent) {
            first.at().run(() -> first.execute(draft, context));
            first.warning(context).ifPresent(text -> LOG.warn("{}: {}", first.at(), text));
        }
        object.statements().forEach(statement -> statement.at().run(() -> statement.check(draft)));
        Optional<String> historyKey = first.at().get(() -> first.historyKey(draft));
        String id = historyKey.orElseGet(() -> first.id(draft).orElseThrow().toString());
        // An object that was dropped and is now created again gets its owner and permissions back.
        boolean missing =
                absent || (historyKey.isPresent() && history.latest(id).isEmpty());
        Set<String> changed = new TreeSet<>(missing ? object.options().keySet() : Set.of());
        List<DefinitionScript> fresh = object.scripts().stream()
                .filter(script -> missing || !history.wasApplied(script))
                .toList();
        object.scripts().forEach(script -> history.recordNamed(script, id));
        NameCollisions.check(object, fresh, id, history);
        for (DefinitionScript script : fresh) {
            ObjectStatements own = object.in(script);
            changed.addAll(changes(script, own, id));
            history.recordSaid(script, id, own.options());
        }
        IdentityHashMap<Definition, List<String>> bySource = new IdentityHashMap<>();
        changed.forEach(option -> bySource.computeIfAbsent(object.sourceOf(option), unused -> new ArrayList<>())
                .add(option));
        object.statements().forEach(source -> alter(source, id, bySource.getOrDefault(source, List.of())));
        warnOfSuperseded(object, id, changed);
    }

    private void alter(Definition source, String id, List<String> options) {
        if (options.isEmpty()) {
            return;
        }
        if (restored && source instanceof DatabaseSwitch change && change.enables()) {
            LOG.warn("{}: ENABLE_BROKER is not applied: {}", source.at(), DatabaseSwitch.LEFT_TO_OPERATOR);
        } else {
            source.at().run(() -> source.alter(draft, context, options));
        }
        options.forEach(option -> history.recordLatest(id, option, source.valueOf(option)));
    }

    /**
     * Warns of options that keep a later script's value. Someone who redeploys an old script expects its values back.
     */
    private void warnOfSuperseded(ObjectStatements object, String id, Set<String> changed) {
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
                        source.subject().written());
            }
        });
    }

    /**
     * The options that a new version of a script changes. It is compared with the script's previous version and not
     * with the catalog, so that an operator's own changes survive.
     */
    private Set<String> changes(DefinitionScript script, ObjectStatements own, String id) {
        Optional<Map<String, String>> said = history.said(script, id);
        Map<String, String> base = said.orElseGet(() -> baseForNewScript(own.first(), id));
        Map<String, String> options = own.options();
        Set<String> changed = new HashSet<>(options.keySet());
        changed.removeIf(option -> Objects.equals(options.get(option), base.get(option)));

        // An option that was removed goes back to its default, unless somebody has set it otherwise since.
        List<Map<String, String>> earlier =
                said.map(List::of).orElseGet(() -> history.saidBySimilarScripts(script, id));
        own.first().actual(draft).forEach((option, actual) -> {
            if (!options.containsKey(option) && earlier.stream().anyMatch(old -> actual.equals(old.get(option)))) {
                changed.add(option);
            }
        });
        return changed;
    }

    /**
     * What to compare with when a script names an object for the first time: the values that other scripts last set.
     */
    private Map<String, String> baseForNewScript(Definition statement, String id) {
        Map<String, String> base = new HashMap<>();
        if (statement.creates()) {
            base.putAll(statement.presumed());
            base.putAll(history.latest(id));
        }
        return base;
    }
}
