package dev.parley.engine.selector;

import dev.parley.BrokerException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A parsed message selector. Immutable. */
public final class Selector {
    public static final Selector ALL = new Selector(null, fields -> true, Optional.empty(), Map.of());
    public static final Selector NONE = new Selector("FALSE", fields -> false, Optional.empty(), Map.of());

    private final @Nullable String text;
    private final SelectorExpression condition;
    private final Optional<WantedIds> ids;

    /** Each one's first position in the text, counted from 1. */
    private final Map<String, Integer> identifiers;

    Selector(
            @Nullable String text,
            SelectorExpression condition,
            Optional<WantedIds> ids,
            Map<String, Integer> identifiers) {
        this.ids = ids;
        this.identifiers = identifiers;
        this.text = text;
        this.condition = condition;
    }

    /**
     * Null or blank selects everything.
     *
     * @throws BrokerException if the text is no selector
     */
    public static Selector parse(@Nullable String text) {
        return text == null || text.isBlank() ? ALL : new SelectorParser(text).selector();
    }

    /** Null if it selects everything. */
    public @Nullable String text() {
        return text;
    }

    /** Empty unless it selects only messages with certain ids. */
    public Optional<WantedIds> wantedIds() {
        return ids;
    }

    public boolean names(String field) {
        return identifiers.containsKey(field);
    }

    /** Where the text first names the field, counted from 1. */
    public Optional<Integer> positionOf(String field) {
        return Optional.ofNullable(identifiers.get(field));
    }

    /** The fields are a message's headers and properties, by name. */
    public boolean selects(Map<String, Object> fields) {
        return condition.valueIn(fields) instanceof Boolean answer && answer;
    }
}
