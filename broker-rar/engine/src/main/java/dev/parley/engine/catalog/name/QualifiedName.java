package dev.parley.engine.catalog.name;

import dev.parley.BrokerException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The name of a queue or schema collection. Compared without regard to case. */
public record QualifiedName(String schema, String name) {

    public static final String DEFAULT_SCHEMA = "dbo";

    /**
     * Reads {@code [[database.]schema.]name}, each part bare or in brackets or double quotes. A broker stands for one
     * database, so the database's name plays no part.
     *
     * @throws BrokerException if the text is malformed
     */
    public static QualifiedName parse(@Nullable String text) {
        if (text == null) {
            throw new BrokerException(BrokerException.INVALID_ARGUMENT, "The queue's name is null. Give one.");
        }
        return new NameParts(text).read();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof QualifiedName that
                && fold(schema).equals(fold(that.schema))
                && fold(name).equals(fold(that.name));
    }

    @Override
    public int hashCode() {
        return 31 * fold(schema).hashCode() + fold(name).hashCode();
    }

    /** The name as a T-SQL statement takes it. */
    @Override
    public String toString() {
        return quote(schema) + "." + quote(name);
    }

    /** Any object name as a T-SQL statement takes it. */
    public static String quote(String identifier) {
        return "[" + identifier.replace("]", "]]") + "]";
    }

    /** Writes text as a T-SQL string literal. */
    public static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    private static String fold(String part) {
        return part.toLowerCase(Locale.ROOT);
    }
}
