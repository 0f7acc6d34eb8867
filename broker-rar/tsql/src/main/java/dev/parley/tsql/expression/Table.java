package dev.parley.tsql.expression;

import dev.parley.BrokerException;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.value.Value;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Rows under column names: a queue, a view, a table variable or the result of a query. Nothing is read until asked for. */
public record Table(List<String> columns, Function<Needs, Stream<List<Value>>> reader) {

    /**
     * What a query needs of a table, so that the table can leave the rest unread.
     *
     * @param required gives the value that the query requires a column to have, if there is one
     */
    public record Needs(boolean bodies, Function<String, Optional<Value>> required) {

        static final Needs ALL = new Needs(true, column -> Optional.empty());
    }

    public Stream<List<Value>> rows() {
        return reader.apply(Needs.ALL);
    }

    public Table renamed(List<String> names) {
        if (!names.isEmpty() && names.size() != columns.size()) {
            throw new BrokerException(
                    SqlErrorNumber.COLUMN_NAME_COUNT,
                    "There are " + columns.size() + " columns and " + names.size() + " names for them.");
        }
        return names.isEmpty() ? this : new Table(names, reader);
    }
}
