package dev.parley.tsql.definition;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.Bounds;
import dev.parley.engine.catalog.PoisonHandling;
import dev.parley.engine.catalog.Priority;
import dev.parley.tsql.syntax.Position;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.Tokens;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads a list of options, which come in any order and at most once each. */
final class Options {

    private final Tokens tokens;
    private final Map<String, String> values = new HashMap<>();

    Options(Tokens tokens) {
        this.tokens = tokens;
    }

    /** The WITH clause of a queue, as the options of a {@link QueueDefinition}. */
    Map<String, String> ofQueue() {
        each(
                this::queueOption,
                QueueDefinition.STATUS,
                QueueDefinition.RETENTION,
                QueueDefinition.POISON,
                "ACTIVATION");
        return Map.copyOf(values);
    }

    /** The SET clause of a priority, as the options of a {@link PriorityDefinition}. */
    Map<String, String> ofPriority() {
        clause(
                this::priorityOption,
                PriorityDefinition.CONTRACT,
                PriorityDefinition.LOCAL,
                PriorityDefinition.REMOTE,
                PriorityDefinition.LEVEL);
        return Map.copyOf(values);
    }

    private void queueOption(String name) {
        if (name.equals(QueueDefinition.POISON)) {
            clause(
                    this::poisonOption,
                    QueueDefinition.STATUS,
                    QueueDefinition.ACTION,
                    QueueDefinition.MAX_ATTEMPTS,
                    QueueDefinition.BACKOFF,
                    QueueDefinition.MAX_BACKOFF);
        } else if (!name.equals("ACTIVATION")) {
            put(name, this::onOff);
        } else if (tokens.take("( DROP )")) {
            QueueDefinition.NO_ACTIVATION.forEach((option, value) -> put(option, () -> value));
        } else {
            clause(
                    this::activationOption,
                    QueueDefinition.STATUS,
                    QueueDefinition.PROCEDURE,
                    QueueDefinition.MAX_READERS,
                    QueueDefinition.EXECUTE_AS,
                    "EXEC AS");
        }
    }

    private void activationOption(String name) {
        switch (name) {
            case QueueDefinition.STATUS -> put(QueueDefinition.ACTIVATION, this::onOff);
            case QueueDefinition.PROCEDURE ->
                put(name, () -> assigned(() -> tokens.qualifiedName().toString()));
            case QueueDefinition.MAX_READERS ->
                put(name, () -> assigned(() -> String.valueOf(Bounds.maxReaders(number()))));
            default ->
                put(
                        QueueDefinition.EXECUTE_AS,
                        () -> tokens.takeAny("SELF", "OWNER")
                                .orElseGet(() -> Export.string(tokens.at().get(() -> Bounds.name(tokens.string())))));
        }
    }

    private void poisonOption(String name) {
        switch (name) {
            case QueueDefinition.STATUS -> put(QueueDefinition.POISON, this::onOff);
            case QueueDefinition.ACTION ->
                put(
                        name,
                        () -> assigned(() -> tokens.oneOf(Stream.of(PoisonHandling.Action.values())
                                .map(Enum::name)
                                .toArray(String[]::new))));
            case QueueDefinition.MAX_ATTEMPTS -> put(name, () -> assigned(() -> whole(name)));
            default -> put(name, () -> assigned(() -> tokens.take("DEFAULT") ? "" : whole(name)));
        }
    }

    private void priorityOption(String name) {
        put(
                name,
                () -> assigned(() -> switch (name) {
                    case PriorityDefinition.LEVEL ->
                        tokens.take("DEFAULT") ? String.valueOf(Priority.DEFAULT_LEVEL) : whole(name);
                    case PriorityDefinition.REMOTE -> tokens.take("ANY") ? "" : Bounds.farService(tokens.string());
                    default -> tokens.take("ANY") ? "" : tokens.name();
                }));
    }

    private void clause(Consumer<String> option, String... names) {
        tokens.expect("(");
        each(option, names);
        tokens.expect(")");
    }

    /** People leave the commas out, as some of Microsoft's pages do. */
    private void each(Consumer<String> option, String... names) {
        do {
            option.accept(tokens.oneOf(names));
        } while (tokens.take(",") || Stream.of(names).anyMatch(tokens::is));
    }

    private void put(String name, Supplier<String> value) {
        Position at = tokens.peek(-1).at();
        if (values.put(name, value.get()) != null) {
            throw at.error(ScriptError.SYNTAX, name + " is given twice. Keep one.");
        }
    }

    private String assigned(Supplier<String> value) {
        tokens.expect("=");
        return tokens.at().get(value);
    }

    private String onOff() {
        return assigned(() -> tokens.oneOf("OFF", "ON"));
    }

    private String number() {
        return (tokens.is("-") ? tokens.next().text() : "")
                + tokens.expect(Token.Kind.NUMBER, "a number").text();
    }

    private String whole(String option) {
        String number = number();
        try {
            return String.valueOf(Integer.parseInt(number));
        } catch (NumberFormatException e) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT,
                    option + " is " + number + ". Give a whole number that fits an int.",
                    e);
        }
    }
}
