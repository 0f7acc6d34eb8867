package dev.parley.postgres.statement;

import static dev.parley.postgres.connection.Sql.Column.texts;
import static java.util.Arrays.asList;
import static java.util.stream.Collectors.toCollection;

import dev.parley.engine.projection.CatalogProjector;
import dev.parley.engine.sql.CatalogProjection;
import dev.parley.engine.store.StoredCatalog;
import dev.parley.postgres.connection.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes the catalog's projection, in the transaction that holds the broker's row. It touches only rows that differ. */
public record ProjectionWriter(Sql sql) {

    /** For a catalog that has been written without the engine, by a migration or a copy. */
    public void writeStored() throws SQLException {
        StoredCatalog stored = sql.first(
                        row -> new StoredCatalog(row.getLong(1), row.getString(2)),
                        "SELECT catalog_version, catalog FROM parley.broker FOR NO KEY UPDATE")
                .orElseThrow();
        write(stored.version(), CatalogProjector.of(stored));
    }

    void write(long version, CatalogProjection all) throws SQLException {
        sql.run(
                "UPDATE parley.broker SET projected_version = ?, last_change = ?, obstacle = ?",
                version,
                all.lastChange(),
                all.obstacle());
        write("queue", all.queues(), q -> asList(q.id(), q.schema(), q.name(), q.quoted(), q.enabled(), q.retention()));
        write(
                "service",
                all.services(),
                s -> asList(s.id(), s.name(), s.queue(), s.local(), s.takesDefault(), s.limited(), s.obstacle()));
        write("contract", all.contracts(), c -> asList(c.id(), c.name()));
        write("message_type", all.messageTypes(), t -> asList(t.id(), t.name()));
        write("acceptance", all.accepted(), a -> asList(a.service(), a.contract()));
        write("allowance", all.allowed(), a -> asList(a.contract(), a.messageType(), a.byInitiator(), a.byTarget()));
        write("limit", all.limits(), l -> asList(l.queue(), l.option(), l.most(), l.lifting()));
        write("user", all.users(), u -> asList(u.knownAs(), u.id(), u.name(), u.connects()));
        write("rule", all.rules(), r -> asList(r.permission(), r.object(), r.user(), r.precedence(), r.allows()));
        write("poster", all.posters(), p -> asList(p.service(), p.role()));
    }

    /** {@code values} gives a fact's values in the order of the table's columns. */
    private <T> void write(String kind, List<T> facts, Function<T, List<@Nullable Object>> values) throws SQLException {
        String table = "parley.projected_" + kind;
        Set<List<@Nullable Object>> missing = facts.stream().map(values).collect(toCollection(LinkedHashSet::new));
        List<String> outdated = sql.present(
                row -> missing.remove(valuesIn(row)) ? Optional.empty() : Optional.of(row.getString(1)),
                "SELECT ctid::text, * FROM " + table);
        if (!outdated.isEmpty()) {
            sql.run("DELETE FROM " + table + " WHERE ctid = ANY (?::tid[])", texts(outdated, place -> place));
        }
        if (!missing.isEmpty()) {
            insert(table, missing);
        }
    }

    /** Each column travels as an array of text, and is cast to its type. */
    private void insert(String table, Set<List<@Nullable Object>> rows) throws SQLException {
        List<String> arrays = sql.list(
                row -> "?::" + row.getString(1) + "[]",
                "SELECT atttypid::regtype FROM pg_attribute WHERE attrelid = '" + table
                        + "'::regclass AND attnum > 0 ORDER BY attnum");
        Object[] columns = IntStream.range(0, arrays.size())
                .mapToObj(column -> texts(rows, row -> Objects.toString(row.get(column), null)))
                .toArray();
        sql.run("INSERT INTO " + table + " SELECT * FROM unnest(" + String.join(", ", arrays) + ")", columns);
    }

    private static List<@Nullable Object> valuesIn(ResultSet row) throws SQLException {
        List<@Nullable Object> values = new ArrayList<>();
        for (int column = 2; column <= row.getMetaData().getColumnCount(); column++) {
            values.add(row.getObject(column));
        }
        return values;
    }
}
