package dev.parley.tsql.session;

import dev.parley.BrokerException;
import dev.parley.tsql.expression.Scope;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.query.SqlQuery;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.value.Value;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A forward-only cursor, over the rows as they were at OPEN. */
public final class Cursor {

    private final String name;
    private final SqlQuery query;
    private @Nullable Iterator<List<Value>> rows;
    private List<String> columns = List.of();

    public Cursor(String name, SqlQuery query) {
        this.name = name;
        this.query = query;
    }

    public void open(Scope scope) {
        if (rows != null) {
            throw new BrokerException(SqlErrorNumber.CURSOR_ALREADY_OPEN, "Cursor " + name + " is open already.");
        }
        Table table = query.open(scope);
        columns = table.columns();
        rows = table.rows().toList().iterator();
    }

    /** The next row, as a table that is empty at the end. */
    public Table fetch() {
        Iterator<List<Value>> rest = requireOpen();
        List<List<Value>> next = rest.hasNext() ? List.of(rest.next()) : List.of();
        return new Table(columns, needs -> next.stream());
    }

    public void close() {
        requireOpen();
        rows = null;
    }

    private Iterator<List<Value>> requireOpen() {
        if (rows == null) {
            throw new BrokerException(SqlErrorNumber.CURSOR_NOT_OPEN, "Cursor " + name + " is not open.");
        }
        return rows;
    }
}
