package dev.parley.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.postgres.script.Schema;
import dev.parley.testing.PostgresServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ReadingCostTest {
    private static final String FIRST = "'00000000-0000-0000-0000-000000000000'";

    private static final List<String> READS = List.of(
            "parley.heads()",
            "parley.tallies()",
            "parley.handles_of('{7}', " + FIRST + ", 5)",
            "parley.places('{7}', '{0,2,3,4}', " + FIRST + ", 0, 0, 5)",
            "parley.places('{}', '{1}', " + FIRST + ", 0, 0, 5)");

    /** Some 500 pages of messages, and as many of endpoints. */
    static final String BACKLOG = """
            INSERT INTO parley.endpoint SELECT id, id, id, id, 0, 0, 0, 0, 0, 0, 0, 0, 6, 6, 5, true, true, 'CONVERSING', 'far'
                FROM generate_series(1, 15000) n, CAST(lpad(to_hex(n), 32, '0') AS uuid) id;
            INSERT INTO parley.message (
                handle, group_id, sequence, rank, enqueued_at, box, service, owner, priority, contract, kind, type,
                validation, envelope, body)
            SELECT handle, handle, 0, nextval('parley.arrival'), 0, 0, 6, 6, 10, 6, 'APPLICATION', 'any', 'NONE', '',
                repeat('x', 100)::bytea
            FROM parley.endpoint""";

    @Test
    void figuresAndPagesReadNoBacklogThoughTheirPlansWereMadeOnEmptyTables() throws SQLException {
        Schema schema = new Schema(PostgresServer.newSchemaName());
        try (Connection connection = PostgresServer.common().connect();
                Statement sql = connection.createStatement()) {
            sql.execute(schema.ddl());
            for (String read : READS) {
                pagesRead(sql, schema.sql(read));
            }

            sql.execute(schema.sql(BACKLOG));

            for (String read : READS) {
                assertThat(pagesRead(sql, schema.sql(read))).as(read).isLessThan(60);
            }
        }
    }

    static int pagesRead(Statement sql, String function) throws SQLException {
        try (ResultSet plan = sql.executeQuery("EXPLAIN (ANALYZE, BUFFERS, FORMAT YAML) SELECT * FROM " + function)) {
            plan.next();
            Matcher pages = Pattern.compile("Shared Hit Blocks: (\\d+)\\s+Shared Read Blocks: (\\d+)")
                    .matcher(plan.getString(1));
            assertThat(pages.find()).isTrue();
            return Integer.parseInt(pages.group(1)) + Integer.parseInt(pages.group(2));
        }
    }
}
