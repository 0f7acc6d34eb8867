package dev.parley.tsql.expression;

import dev.parley.BrokerException;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.value.Value;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rows under column names: a queue, a view, a table variable or the result of a query. Nothing is read until asked for. */
public record Table(List<String> columns, Function<Needs, Stream<List<Value>>> reader) {

    /** The only column whose values may still be in the store. */
    private static final String BODY = "message_body";

    /** What the reader of a table will do with its message bodies. */
    public enum Bodies {
        /** It loads those that it wants, with {@link Value#load}. */
        FEW,
        /** It looks at each, so they are read with their rows. */
        ALL,
        /** It may keep them after the statement, so they are {@linkplain Value#detached detached}. */
        KEPT
    }

    /**
     * What a query needs of a table, so that the table can leave the rest unread.
     *
     * @param required gives the value that the query requires a column to have, if there is one
     */
    public record Needs(Bodies bodies, Function<String, Optional<Value>> required) {
        public Needs(Bodies bodies) {
            this(bodies, column -> Optional.empty());
        }

        public boolean readsBodies() {
            return bodies != Bodies.FEW;
        }
    }

    public Stream<List<Value>> rows(Bodies bodies) {
        return reader.apply(new Needs(bodies));
    }

    public Stream<List<Value>> rows() {
        return rows(Bodies.KEPT);
    }

    public Table renamed(List<String> names) {
        if (!names.isEmpty() && names.size() != columns.size()) {
            throw new BrokerException(
                    SqlErrorNumber.COLUMN_NAME_COUNT,
                    "There are " + columns.size() + " columns and " + names.size() + " names for them.");
        }
        if (names.isEmpty()) {
            return this;
        }
        // Under another name, the reader cannot tell that a column is a body.
        boolean hidesBody = IntStream.range(0, names.size())
                .anyMatch(column -> isBody(columns.get(column)) && !isBody(names.get(column)));
        return new Table(names, needs -> hidesBody && !needs.readsBodies() ? rows(Bodies.ALL) : reader.apply(needs));
    }

    public static boolean isBody(String column) {
        return BODY.equalsIgnoreCase(column);
    }
}
