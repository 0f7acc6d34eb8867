package dev.parley.sqlite.schema;

import dev.parley.sqlite.connection.Sql;
import java.sql.SQLException;
import java.util.List;

/** The change of the tables from one format to the next, within the caller's transaction. */
record Migration(int to, String description, Migration.Change change) {

    interface Change {
        void apply(Sql sql) throws SQLException;
    }

    /** In order, from format 1 on. One that has been released never changes. */
    static final List<Migration> ALL = List.of(new Migration(
            2, "Rebuild the message table, so that no queuing order is given twice, and count deliveries.", sql -> {
                neverReuseMessageIds(sql);
                sql.execute("ALTER TABLE message ADD COLUMN deliveries INTEGER NOT NULL DEFAULT 0");
            }));

    private static final int MOVED_AT_ONCE = 1000;

    static List<Migration> after(int format) {
        return ALL.stream().filter(migration -> migration.to > format).toList();
    }

    /** SQLite cannot add AUTOINCREMENT to a table. */
    private static void neverReuseMessageIds(Sql sql) throws SQLException {
        record Definition(String type, String name, String statement) {}
        List<Definition> definitions = sql.list(
                row -> new Definition(row.getString(1), row.getString(2), row.getString(3)),
                "SELECT type, name, sql FROM sqlite_schema WHERE tbl_name = 'message' ORDER BY type != 'table'");
        for (Definition dependent : definitions.subList(1, definitions.size())) {
            sql.execute("DROP " + dependent.type() + " \"" + dependent.name() + "\"");
        }
        sql.execute("ALTER TABLE message RENAME TO old_message");
        sql.execute(definitions.get(0).statement().replace("PRIMARY KEY", "PRIMARY KEY AUTOINCREMENT"));
        for (Definition definition : definitions) {
            if (definition.type().equals("index")) {
                sql.execute(definition.statement());
            }
        }
        // No id so far has been above the number of messages that were ever added.
        sql.execute("INSERT INTO sqlite_sequence SELECT 'message', coalesce(sum(added), 0) FROM tally WHERE box >= 0");
        // In batches, so that the new table takes the pages that the old one frees.
        while (sql.update("INSERT INTO message SELECT * FROM old_message ORDER BY id LIMIT ?", MOVED_AT_ONCE) > 0) {
            sql.update("DELETE FROM old_message WHERE id <= (SELECT max(id) FROM message)");
        }
        sql.execute("DROP TABLE old_message");
        // Last, as the tallies have counted these messages already.
        for (Definition definition : definitions) {
            if (definition.type().equals("trigger")) {
                sql.execute(definition.statement());
            }
        }
    }
}
