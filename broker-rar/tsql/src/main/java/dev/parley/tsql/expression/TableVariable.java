package dev.parley.tsql.expression;

import dev.parley.BrokerException;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.value.Operators;
import dev.parley.tsql.value.SqlType;
import dev.parley.tsql.value.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** A table variable. Each change is made whole or not at all, and no ROLLBACK undoes it. */
public final class TableVariable {

    /**
     * A column.
     *
     * @param defaultValue gives the value where an INSERT gives none
     */
    public record Field(String name, SqlType type, boolean nullable, boolean identity, Expression defaultValue) {}

    private final List<Field> fields;
    private final List<List<Integer>> keys = new ArrayList<>();
    private final List<Set<List<String>>> taken = new ArrayList<>();
    private List<List<Value>> rows = new ArrayList<>();

    /**
     * An empty table.
     *
     * @param uniqueKeys the columns of each PRIMARY KEY or UNIQUE constraint
     */
    public TableVariable(List<Field> fields, List<List<String>> uniqueKeys) {
        this.fields = fields;
        for (List<String> key : uniqueKeys) {
            keys.add(key.stream().map(this::indexOf).toList());
            taken.add(new HashSet<>());
        }
    }

    public Table table() {
        return new Table(fields.stream().map(Field::name).toList(), needs -> rows.stream());
    }

    public int indexOf(String column) {
        return IntStream.range(0, fields.size())
                .filter(index -> fields.get(index).name().equalsIgnoreCase(column))
                .findFirst()
                .orElseThrow(() -> new BrokerException(
                        SqlErrorNumber.NO_SUCH_COLUMN, "The table variable has no column '" + column + "'."));
    }

    /**
     * Returns the number of rows added.
     *
     * @param columns if empty, all but an identity column
     */
    public int insert(List<String> columns, Table source, Scope scope) {
        List<Integer> targets = columns.isEmpty()
                ? IntStream.range(0, fields.size())
                        .filter(index -> !fields.get(index).identity())
                        .boxed()
                        .toList()
                : columns.stream().map(this::indexOf).toList();
        if (targets.size() != source.columns().size()) {
            throw new BrokerException(
                    SqlErrorNumber.INSERT_COLUMN_COUNT,
                    "The table variable takes " + targets.size() + " columns, and is given "
                            + source.columns().size() + ".");
        }
        List<List<Value>> added = source.rows()
                .map(given -> checked(IntStream.range(0, fields.size())
                        .mapToObj(index -> targets.contains(index)
                                ? given.get(targets.indexOf(index))
                                : fields.get(index).defaultValue().in(scope))
                        .toList()))
                .toList();
        List<Set<List<String>>> fresh = keysOf(added, true);
        IntStream.range(0, keys.size()).forEach(key -> taken.get(key).addAll(fresh.get(key)));
        rows.addAll(added);
        return added.size();
    }

    public void replace(List<List<Value>> changed) {
        List<List<Value>> all = changed.stream().map(this::checked).toList();
        List<Set<List<String>>> fresh = keysOf(all, false);
        taken.clear();
        taken.addAll(fresh);
        rows = new ArrayList<>(all);
    }

    private List<Set<List<String>>> keysOf(List<List<Value>> some, boolean besidePresent) {
        List<Set<List<String>>> all = new ArrayList<>();
        for (int key = 0; key < keys.size(); key++) {
            Set<List<String>> seen = new HashSet<>();
            for (List<Value> row : some) {
                List<Value> values = keys.get(key).stream().map(row::get).toList();
                if (!seen.add(Operators.key(values))
                        || (besidePresent && taken.get(key).contains(Operators.key(values)))) {
                    throw new BrokerException(
                            SqlErrorNumber.DUPLICATE_KEY, "The table variable has the key " + values + " already.");
                }
            }
            all.add(seen);
        }
        return all;
    }

    private List<Value> checked(List<Value> row) {
        return IntStream.range(0, fields.size())
                .mapToObj(index -> checked(fields.get(index), row.get(index)))
                .toList();
    }

    private static Value checked(Field field, Value given) {
        if (given.isNull() && !field.nullable()) {
            throw new BrokerException(
                    SqlErrorNumber.NULL_NOT_ALLOWED, "Column '" + field.name() + "' does not allow NULL.");
        }
        Value stored = given.as(field.type());
        boolean sized = field.type().size() != SqlType.MAX
                && (stored.kind().isText() || stored.kind().isBinary());
        if (sized && !given.isNull() && isCut(given.as(field.type().unsized()), stored)) {
            throw new BrokerException(
                    SqlErrorNumber.STRING_TRUNCATED,
                    "The value for column '" + field.name() + "' would be truncated. Make the column longer.");
        }
        return stored;
    }

    private static boolean isCut(Value whole, Value stored) {
        return whole.kind().isText()
                ? !stored.text().startsWith(Operators.withoutTrailingSpaces(whole.text()))
                : whole.bytes().length > stored.bytes().length;
    }
}
