package dev.parley.engine.table;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Describes a table by the components of its {@link Row}, so that each store reads and writes all tables with the same
 * code. Immutable.
 */
public final class Table<T extends Row> {

    /** The type of a column. An enum constant is stored as text. */
    public enum Type {
        ID,
        TEXT,
        INTEGER,
        LONG,
        FLAG,
        BYTES
    }

    /** A column, named as its component is, in snake case. */
    public record Column(String name, Type type) {}

    private static final Map<Class<?>, Type> TYPES = Map.of(
            UUID.class,
            Type.ID,
            String.class,
            Type.TEXT,
            int.class,
            Type.INTEGER,
            Integer.class,
            Type.INTEGER,
            long.class,
            Type.LONG,
            Long.class,
            Type.LONG,
            boolean.class,
            Type.FLAG,
            byte[].class,
            Type.BYTES);

    private final String name;
    private final Class<T> rowType;
    private final List<RecordComponent> components;
    private final List<Column> columns;
    private final Constructor<T> constructor;

    Table(String name, Class<T> rowType) {
        this.name = name;
        this.rowType = rowType;
        components = List.of(rowType.getRecordComponents());
        columns = components.stream().map(Table::columnOf).toList();
        try {
            constructor = rowType.getConstructor(
                    components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException("Bug: " + rowType + " is no public record", e);
        }
    }

    public String name() {
        return name;
    }

    public Class<T> rowType() {
        return rowType;
    }

    /** The key comes first. */
    public List<Column> columns() {
        return columns;
    }

    /** The columns' names between commas. */
    public String columnList() {
        return columns.stream().map(Column::name).collect(Collectors.joining(", "));
    }

    /** A value for each column, or null. NUL becomes U+FFFD in a text, as PostgreSQL cannot store it. */
    public List<?> valuesOf(Row row) {
        List<@Nullable Object> values = new ArrayList<>();
        for (RecordComponent component : components) {
            Object value = read(component, row);
            values.add(
                    value instanceof Enum<?> constant
                            ? constant.name()
                            : value instanceof String text ? text.replace('\0', '\uFFFD') : value);
        }
        return values;
    }

    /** The reverse of {@link #valuesOf}. */
    public T rowOf(List<?> values) {
        @Nullable Object[] arguments = new Object[values.size()];
        try {
            for (int i = 0; i < arguments.length; i++) {
                Class<?> type = components.get(i).getType();
                Object value = values.get(i);
                arguments[i] = type.isEnum() && value != null
                        ? type.getField((String) value).get(null)
                        : value;
            }
            return constructor.newInstance(arguments);
        } catch (ReflectiveOperationException | IllegalArgumentException e) {
            throw new BrokerException(
                    BrokerException.STORE_FAILED,
                    "Row %s of the store's table %s is damaged (%s). Restore the store from a backup."
                            .formatted(values.get(0), name, e),
                    e);
        }
    }

    @Override
    public String toString() {
        return name;
    }

    private static Column columnOf(RecordComponent component) {
        Class<?> type = component.getType();
        return new Column(
                component.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT),
                type.isEnum() ? Type.TEXT : requireNonNull(TYPES.get(type), type::getName));
    }

    private static @Nullable Object read(RecordComponent component, Row row) {
        try {
            return component.getAccessor().invoke(row);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Bug: " + component + " cannot be read", e);
        }
    }
}
