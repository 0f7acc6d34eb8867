package dev.parley.jms.selector;

import jakarta.jms.InvalidSelectorException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A parsed message selector. Immutable. */
public final class Selector {
    public static final Selector ALL = new Selector(null, fields -> true);

    private final @Nullable String text;
    private final SelectorExpression condition;

    private Selector(@Nullable String text, SelectorExpression condition) {
        this.text = text;
        this.condition = condition;
    }

    /** Null or blank selects everything. */
    public static Selector parse(@Nullable String text) throws InvalidSelectorException {
        return text == null || text.isBlank() ? ALL : new Selector(text, new SelectorParser(text).selector());
    }

    /** Null if it selects everything. */
    public @Nullable String text() {
        return text;
    }

    /** The fields are a message's headers and properties, by name. */
    public boolean selects(Map<String, Object> fields) {
        return condition.valueIn(fields) instanceof Boolean answer && answer;
    }
}
