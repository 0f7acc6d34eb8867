package dev.parley.postgres;

import static dev.parley.postgres.connection.Sql.Column.ints;
import static dev.parley.postgres.connection.Sql.Column.longs;
import static dev.parley.postgres.connection.Sql.Column.texts;
import static dev.parley.postgres.connection.Sql.Column.uuids;

import dev.parley.BrokerException;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.PlainMessage;
import dev.parley.engine.model.Removal;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.StoreStatistics;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.store.StoredCatalog;
import dev.parley.engine.table.Row;
import dev.parley.engine.table.RowChange;
import dev.parley.engine.table.Table;
import dev.parley.engine.table.Tables;
import dev.parley.postgres.connection.Sql;
import dev.parley.postgres.script.Scripts;
import dev.parley.postgres.statement.Calls;
import dev.parley.postgres.statement.ProjectionWriter;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** Fills an unused schema with all that another store holds, within the caller's transaction. */
final class StoreImport {
    private static final int PAGE = 1000;

    private static final String KEEP_PLACE_AND_FAILURES = """
            UPDATE parley.message m SET rank = c.rank, failures = c.failures, failed_at = c.failed_at, failure = c.failure,
                deliveries = c.deliveries
            FROM unnest(?, ?, ?, ?, ?, ?, ?, ?) c(handle, box, sequence, rank, failures, failed_at, failure, deliveries)
            WHERE (m.handle, m.box, m.sequence) = (c.handle, c.box, c.sequence)""";

    private final Sql sql;
    private final StoreViews source;
    private final Consumer<String> progress;

    StoreImport(Sql sql, StoreViews source, Consumer<String> progress) {
        this.sql = sql;
        this.source = source;
        this.progress = progress;
    }

    /** Why the schema cannot take another broker, if it cannot. The tables stay locked, so the answer cannot change. */
    Optional<String> obstacle() throws SQLException {
        sql.run("LOCK TABLE parley.broker, parley.node, parley.endpoint, parley.tally_entry IN EXCLUSIVE MODE");
        return sql.first(row -> Optional.ofNullable(row.getString(1)), """
                SELECT CASE
                    WHEN catalog_version + mailbox_version > 0 OR EXISTS (SELECT FROM parley.endpoint) THEN 'it already holds a broker. Give another schema'
                    WHEN (SELECT count(*) FROM parley.node WHERE seen_at > now() - interval '10 s') > 1 THEN 'a server is using it. Stop that first'
                END FROM parley.broker""").orElseThrow();
    }

    void copy(UUID broker, StoredCatalog catalog) throws SQLException {
        // The tables look empty to the planner until this commits, so it is kept on the indexes.
        sql.run("SET LOCAL enable_seqscan = off; SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off");
        sql.run(
                "UPDATE parley.broker SET id = ?, catalog_version = ?, catalog = ?, mailbox_version = mailbox_version + 1",
                broker,
                catalog.version(),
                catalog.text());
        new ProjectionWriter(sql).writeStored();
        progress.accept("Dialog endpoints copied: " + endpoints());
        progress.accept("Messages copied: " + messages());
        for (Table<?> table : Tables.ALL) {
            if (table != Tables.LEASE) {
                rows(table);
            }
        }
        // Vacuum never shortens tally_entry, and each reading of the metrics scans all of it.
        sql.run("SELECT parley.fold_tallies(); TRUNCATE parley.tally_entry");
        for (Map.Entry<Removal, Long> removed : source.statistics().removals().entrySet()) {
            sql.run(
                    "INSERT INTO parley.tally VALUES (0, ?, ?, ?, 0) ON CONFLICT (service, box, label) DO UPDATE SET added = tally.added + excluded.added",
                    StoreStatistics.REMOVALS,
                    removed.getKey().name(),
                    removed.getValue());
        }
    }

    private long endpoints() throws SQLException {
        long count = 0;
        List<StoredDialog> page = source.dialogs(StoreViews.Filter.ALL, StoreViews.FIRST, PAGE);
        while (!page.isEmpty()) {
            Changes changes = new Changes();
            page.forEach(dialog -> changes.added().add(dialog.endpoint()));
            write(changes);
            count += page.size();
            page = source.dialogs(
                    StoreViews.Filter.ALL, page.get(page.size() - 1).endpoint().handle(), PAGE);
        }
        return count;
    }

    private long messages() throws SQLException {
        long count = 0;
        long latest = 1;
        List<StoreViews.Placed> page = messagesAfter(StoreViews.Place.START);
        while (!page.isEmpty()) {
            Changes changes = new Changes();
            for (StoreViews.Placed placed : page) {
                requireReadable(placed);
                PlainMessage plain = placed.dialog().plain();
                if (plain == null) {
                    changes.put()
                            .add(new Changes.Put(placed.box(), placed.place().handle(), placed.message()));
                } else {
                    changes.posted().add(new Changes.Post(plain, placed.message()));
                }

                latest = Math.max(latest, placed.message().arrival());
            }
            write(changes);
            keepPlaceAndFailures(page);
            count += page.size();
            page = messagesAfter(page.get(page.size() - 1).place());
        }
        sql.run("SELECT setval('parley.arrival', ?)", latest);
        return count;
    }

    private static void requireReadable(StoreViews.Placed placed) {
        if (placed.size() > Scripts.LARGEST_BODY) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "Nothing was copied: dialog %s has a message of %d bytes, and PostgreSQL can read back at most %d. Receive it first."
                            .formatted(placed.place().handle(), placed.size(), Scripts.LARGEST_BODY));
        }
    }

    private List<StoreViews.Placed> messagesAfter(StoreViews.Place place) {
        return source.messages(StoreViews.Filter.ALL, EnumSet.allOf(MessageBox.class), place, Budget.of(PAGE), true);
    }

    private void keepPlaceAndFailures(List<StoreViews.Placed> page) throws SQLException {
        List<Message.Failures> failures =
                page.stream().map(placed -> placed.message().failures()).toList();
        sql.run(
                KEEP_PLACE_AND_FAILURES,
                uuids(page, placed -> placed.place().handle()),
                ints(page, placed -> placed.box().code()),
                longs(page, placed -> placed.message().sequence()),
                longs(page, placed -> placed.rank().key()),
                ints(failures, Message.Failures::count),
                longs(failures, Message.Failures::lastAt),
                texts(failures, Message.Failures::lastCause),
                ints(page, placed -> placed.message().deliveries().count()));
    }

    private void rows(Table<?> table) throws SQLException {
        List<? extends Row> page = source.rows(table, null, Budget.of(PAGE));
        while (!page.isEmpty()) {
            Changes changes = new Changes();
            page.forEach(row -> changes.rows().add(RowChange.put(row)));
            if (table == Tables.PARKED_GROUP) {
                page.forEach(row -> changes.hidden().add(row.id()));
            }
            write(changes);
            page = source.rows(table, page.get(page.size() - 1).id(), Budget.of(PAGE));
        }
    }

    private void write(Changes changes) throws SQLException {
        new Calls(sql, Map.of()).forAll(changes, List.of()).send();
    }
}
