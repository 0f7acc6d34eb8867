package dev.parley.tsql.deploy;

import dev.parley.tsql.definition.Definition;
import dev.parley.tsql.syntax.ScriptPosition;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Follows which definitions of a script depend on which {@link GuardCondition}s. */
public final class GuardTracker {

    /** How much of the script a statement such as RETURN or SET NOEXEC ON can skip. */
    public enum Reach {
        REST_OF_BATCH,
        UNTIL_NOEXEC_OFF,
        REST_OF_SCRIPT
    }

    /** A guard with the definitions that depend on it, as a range of {@link #definitions}. */
    private static final class Span {
        final List<GuardCondition> guards;
        final int from;
        int to = Integer.MAX_VALUE;

        Span(List<GuardCondition> guards, int from) {
            this.guards = guards;
            this.from = from;
        }
    }

    private final List<Definition> definitions = new ArrayList<>();
    private final Set<String> defined = new HashSet<>();
    private final List<Span> spans = new ArrayList<>();
    private final Deque<Span> enclosing = new ArrayDeque<>();

    /** For each reach, the spans of statements that an exit may skip, by the span that encloses the exit. */
    private final Map<Reach, Map<Span, Span>> exits = new EnumMap<>(Reach.class);

    /** Notes an object of the script's own, under each name that a {@link GuardCondition.ObjectName} may have for it. */
    public void define(String kind, String quotedName) {
        Stream.of(quotedName, quotedName.replaceFirst(".*]\\.\\[", "["), "")
                .forEach(name -> defined.add(key(kind, name)));
    }

    /** Notes an object that the script creates or alters. The subject of a notification ends with its queue. */
    void define(Definition.Subject subject) {
        if (subject.kind() != Definition.Kind.DATABASE) {
            define(subject.kind().name(), subject.name().replaceFirst("] on \\[.*", "]"));
        }
    }

    /** Classifies statements that run only if these conditions hold. */
    public void under(List<GuardCondition> guards, Runnable statements) {
        if (guards.isEmpty()) {
            statements.run();
            return;
        }
        enclosing.push(open(guards));
        statements.run();
        enclosing.pop().to = definitions.size();
    }

    /** Whether the current statement runs whatever the outcome of the conditions. */
    public boolean isCertain() {
        return enclosing.isEmpty() && exits.isEmpty();
    }

    /** Makes what follows a statement such as RETURN depend on the guards around that statement. */
    public void exit(ScriptPosition at, Reach reach) {
        Map<Span, Span> open = exits.computeIfAbsent(reach, unused -> new HashMap<>());
        if (enclosing.isEmpty()) {
            under(List.of(GuardCondition.unknown(at)), () -> exit(at, reach));
        }
        enclosing.forEach(around -> open.computeIfAbsent(around, unused -> open(around.guards)));
    }

    /** Marks the point up to which the exits of this reach can skip. */
    public void end(Reach reach) {
        exits.getOrDefault(reach, Map.of()).values().forEach(span -> span.to = definitions.size());
        exits.remove(reach);
    }

    void add(Definition definition) {
        definitions.add(definition);
    }

    /**
     * Refuses the script if a definition that will be applied depends on a condition that a deployment cannot ignore.
     */
    void check(Predicate<Definition> applied, Map<ScriptPosition, String> databases) {
        for (Span span : spans) {
            List<Definition> guarded = definitions.subList(span.from, Math.min(span.to, definitions.size()));
            for (GuardCondition guard : span.guards) {
                if (!guard.asksOnlyFor(this::isDefined)) {
                    guarded.stream()
                            .filter(definition -> applied.test(definition)
                                    && !guard.asksForDatabaseOf(definition, databases.get(definition.at())))
                            .findFirst()
                            .ifPresent(definition -> {
                                throw guard.refusal(definition);
                            });
                }
            }
        }
    }

    private boolean isDefined(GuardCondition.ObjectName object) {
        return Stream.of(object.kinds().split(" ")).anyMatch(kind -> defined.contains(key(kind, object.name())));
    }

    private static String key(String kind, String name) {
        return kind + " " + name.toLowerCase(Locale.ROOT);
    }

    private Span open(List<GuardCondition> guards) {
        Span span = new Span(guards, definitions.size());
        spans.add(span);
        return span;
    }
}
