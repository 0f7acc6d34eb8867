package dev.parley.engine.selector;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A part of a selector. */
interface SelectorExpression {
    /** Null stands for NULL, and for the truth value "unknown". */
    @Nullable
    Object valueIn(Map<String, Object> fields);
}
