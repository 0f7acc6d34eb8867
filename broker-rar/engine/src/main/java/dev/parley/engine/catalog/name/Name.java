package dev.parley.engine.catalog.name;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A name with no schema that compares without regard to case, such as a priority's. */
public record Name(String text) {

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Name that && folded().equals(that.folded());
    }

    @Override
    public int hashCode() {
        return folded().hashCode();
    }

    /** The name as a T-SQL statement takes it. */
    @Override
    public String toString() {
        return QualifiedName.quote(text);
    }

    private String folded() {
        return text.toLowerCase(Locale.ROOT);
    }
}
