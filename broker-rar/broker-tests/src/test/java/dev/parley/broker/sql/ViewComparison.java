package dev.parley.broker.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.engine.Engine;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.inspect.MetricsSnapshot;
import dev.parley.runtime.broker.BrokerParts;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.run.ScriptSession;
import dev.parley.tsql.session.ScriptBroker;
import dev.parley.tsql.session.SessionOutput;
import dev.parley.tsql.syntax.BatchSplitter;
import dev.parley.tsql.syntax.Notice;
import dev.parley.tsql.syntax.ScriptVariables;
import dev.parley.tsql.value.Value;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Compares the SQL views of one broker with its T-SQL views, in every column that both have, and with its metrics. */
record ViewComparison(Engine engine, SqlClient sql) {

    void assertAgreement() throws SQLException {
        assertSame("sys.conversation_endpoints", "parley.conversation_endpoints", 15);
        assertSame("sys.transmission_queue", "parley.transmission_queue", 13);
        assertSame("sys.service_queues", "parley.service_queues WHERE schema_name <> 'sys'", 5);
        for (Queue queue : engine.catalogs().latest().queues().all()) {
            assertSame(
                    queue.name().toString(),
                    "parley.queue_messages WHERE (queue_schema, queue_name) = ('%s', '%s')"
                            .formatted(queue.name().schema(), queue.name().name()),
                    15);
        }
        MetricsSnapshot metrics = engine.inspector().metrics().snapshot(Duration.ZERO);
        assertThat(sql.run("""
                        SELECT format('[%s].[%s] %s %s %s %s', schema_name, name, message_count, delayed_count, message_bytes,
                            coalesce(? - (1000 * extract(epoch FROM oldest_enqueue_time))::bigint, 0))
                        FROM parley.service_queues""", metrics.takenAt().toEpochMilli()))
                .containsAll(metrics.queues().stream()
                        .map(queue -> "%s %d %d %d %d"
                                .formatted(
                                        queue.name(),
                                        queue.depth(),
                                        queue.delayed(),
                                        queue.use().held().bytes(),
                                        queue.oldestAge().toMillis()))
                        .toList());
    }

    private void assertSame(String inTsql, String inSql, int commonColumns) throws SQLException {
        Collector expected = new Collector();
        try (ScriptSession session =
                ScriptSession.open(ScriptBroker.of(engine), BrokerParts.scriptWaits(engine), expected)) {
            new BatchSplitter("query", new ScriptVariables(Map.of())).read("SELECT * FROM " + inTsql, session::run);
        }
        List<Map<String, String>> actual = new ArrayList<>();
        List<String> common = new ArrayList<>();
        try (Statement statement = sql.connection().createStatement();
                ResultSet rows = statement.executeQuery(sql.schema().qualify("SELECT * FROM " + inSql))) {
            for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                common.add(rows.getMetaData().getColumnName(column));
            }
            common.retainAll(expected.columns);
            while (rows.next()) {
                Map<String, String> row = new TreeMap<>();
                for (String column : common) {
                    row.put(column, shown(rows.getObject(column)));
                }
                actual.add(row);
            }
        }
        expected.rows.forEach(row -> row.keySet().retainAll(common));
        assertThat(common).hasSize(commonColumns);
        assertThat(actual).as(inSql).containsExactlyInAnyOrderElementsOf(expected.rows);
    }

    /** The same text for a value from either side, with the differences that the manual names taken out. */
    private static String shown(Object value) {
        if (value instanceof Boolean flag) {
            return flag ? "1" : "0";
        } else if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        } else if (value instanceof Timestamp time) {
            return LocalDateTime.ofInstant(time.toInstant(), ZoneOffset.UTC).toString();
        } else if (value instanceof LocalDateTime time && (time.getYear() == 1900 || time.getYear() == 9999)) {
            return "null";
        }
        return String.valueOf(value)
                .replaceFirst("^(?:The target service|No route leads to service) ('.*?').*", "No route to $1");
    }

    private static final class Collector implements SessionOutput {

        private final List<String> columns = new ArrayList<>();
        private final List<Map<String, String>> rows = new ArrayList<>();

        @Override
        public void result(Table table) {
            columns.addAll(table.columns());
            table.rows().forEach(this::add);
        }

        @Override
        public void print(String text) {}

        @Override
        public void notice(Notice notice) {}

        private void add(List<Value> values) {
            Map<String, String> row = new TreeMap<>();
            for (int i = 0; i < columns.size(); i++) {
                row.put(columns.get(i), shown(values.get(i).data()));
            }
            rows.add(row);
        }
    }
}
