package dev.parley.postgres.request;

import dev.parley.engine.sql.OldestRequest;
import dev.parley.engine.sql.RequestStore;
import dev.parley.engine.sql.RequestedDialog;
import dev.parley.engine.sql.WaitingRequests;
import dev.parley.postgres.connection.Database;
import dev.parley.postgres.connection.Sql;
import dev.parley.postgres.statement.Rows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The request tables, as the background work sees them. Thread-safe. */
public final class PostgresRequests implements RequestStore {

    private static final UUID FIRST = new UUID(0, 0);
    private static final int MOST_COUNTED = 10_000;

    private final Database database;
    private final Runnable requireMigrated;
    private UUID after = FIRST;
    private @Nullable UUID roundEnd;

    public PostgresRequests(Database database, Runnable requireMigrated) {
        this.database = database;
        this.requireMigrated = requireMigrated;
    }

    @Override
    public synchronized Work next(int most) {
        requireMigrated.run();
        List<String> services = new ArrayList<>();
        List<RequestedDialog> dialogs = new ArrayList<>();
        Sql.Row<Boolean> reader = row -> {
            if (row.getString("service") != null) {
                return services.add(row.getString("service"));
            }
            roundEnd = Rows.uuid(row, "last_handle");
            return dialogs.add(new RequestedDialog(
                    Rows.uuid(row, "handle"), row.getObject("group_id", UUID.class), row.getBoolean("is_new")));
        };
        database.task(sql -> sql.list(reader, "SELECT * FROM parley.requested(?, ?::uuid, ?)", after, roundEnd, most));
        boolean more = dialogs.size() == most;
        after = more ? dialogs.get(most - 1).handle() : FIRST;
        roundEnd = more ? roundEnd : null;
        return new Work(services, dialogs, more);
    }

    @Override
    public WaitingRequests waiting() {
        requireMigrated.run();
        return database.task(sql -> sql.first(
                        row -> new WaitingRequests(row.getLong(1), Duration.ofMillis(row.getLong(2))),
                        "SELECT * FROM parley.waiting_requests(?)",
                        MOST_COUNTED)
                .orElseThrow());
    }

    @Override
    public Optional<OldestRequest> oldest() {
        requireMigrated.run();
        return database.task(sql -> sql.first(
                row -> new OldestRequest(
                        row.getString("service"),
                        row.getObject("dialog", UUID.class),
                        row.getObject("locked_group", UUID.class)),
                "SELECT * FROM parley.oldest_request_and_lock()"));
    }

    @Override
    public void acceptBodiesUpTo(int bytes) {
        requireMigrated.run();
        database.task(sql -> sql.list(
                row -> true,
                "UPDATE parley.broker SET max_body_size = ? WHERE max_body_size <> ? RETURNING one",
                bytes,
                bytes));
    }
}
