package dev.parley.postgres;

import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreViews;
import dev.parley.postgres.script.Schema;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.store.ViewCostContract;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

class ViewCostTest extends ViewCostContract {
    private final Schema schema = new Schema(PostgresServer.newSchemaName());

    @Override
    protected Store open() {
        return Stores.own(schema, threads);
    }

    @Override
    protected long costOfPage(int service, int size) throws SQLException {
        String places =
                schema.sql("parley.places('{%d}', '{0}', '%s', 0, 0, %d)".formatted(service, StoreViews.FIRST, size));
        try (Connection connection = PostgresServer.common().connect();
                Statement sql = connection.createStatement()) {
            // This also reads the system catalogs, which would otherwise count.
            ReadingCostTest.pagesRead(sql, places);
            return ReadingCostTest.pagesRead(sql, places);
        }
    }

    @Override
    protected long allowance() {
        return 100;
    }
}
