package dev.parley.jms.selector;

import dev.parley.BrokerException;
import dev.parley.engine.selector.Selector;
import jakarta.jms.InvalidSelectorException;
import org.jspecify.annotations.Nullable;

/** Parses the selectors that applications give through JMS. */
public final class JmsSelectors {

    private JmsSelectors() {}

    /** Null or blank selects everything. */
    public static Selector parse(@Nullable String text) throws InvalidSelectorException {
        try {
            return Selector.parse(text);
        } catch (BrokerException e) {
            InvalidSelectorException invalid = new InvalidSelectorException(e.getMessage());
            invalid.initCause(e);
            throw invalid;
        }
    }
}
