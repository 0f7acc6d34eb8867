package dev.parley.tsql.views;

import dev.parley.Validation;
import dev.parley.engine.catalog.Index;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.value.SqlType;
import dev.parley.tsql.value.Value;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds a table from objects, a column at a time. A cell is worked out only if it is read. */
final class ViewBuilder<T> {

    /** Gives what {@link Value#of(Object)} takes. */
    interface Cell<T> {
        @Nullable
        Object of(T row);
    }

    private final List<String> names = new ArrayList<>();
    private final List<Cell<T>> cells = new ArrayList<>();

    ViewBuilder<T> column(String name, Cell<T> cell) {
        names.add(name);
        cells.add(cell);
        return this;
    }

    /** Columns, with spaces between their names, that have this value in every row. */
    ViewBuilder<T> fixed(String columns, @Nullable Object value) {
        Stream.of(columns.split(" ", -1)).forEach(name -> column(name, row -> value));
        return this;
    }

    Table over(Collection<? extends T> objects) {
        return reading(needs -> objects.stream());
    }

    Table reading(Function<Table.Needs, Stream<? extends T>> objects) {
        return new Table(List.copyOf(names), needs -> objects.apply(needs).map(this::row));
    }

    /**
     * As {@link #reading}, but each row is worked out at once, so that it does not hold its object.
     */
    Table readingAtOnce(Function<Table.Needs, Stream<? extends T>> objects) {
        return new Table(List.copyOf(names), needs -> objects.apply(needs).map(object -> List.copyOf(row(object))));
    }

    static Value tiny(int number) {
        return Value.of(SqlType.Kind.TINYINT, (long) number);
    }

    static String code(Validation validation) {
        return switch (validation) {
            case NONE -> "N";
            case EMPTY -> "E";
            case WELL_FORMED_XML, VALID_XML -> "X";
        };
    }

    static Optional<Integer> idOf(Index<String, ? extends CatalogObject> objects, String name) {
        return objects.find(name).map(CatalogObject::id);
    }

    private List<Value> row(T object) {
        return new AbstractList<>() {
            @Override
            public Value get(int column) {
                return Value.of(cells.get(column).of(object));
            }

            @Override
            public int size() {
                return cells.size();
            }
        };
    }
}
