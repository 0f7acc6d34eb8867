package dev.parley.broker.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.parley.Dialog;
import dev.parley.postgres.script.StableViews;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.broker.Cluster;
import dev.parley.testing.broker.ManualExamples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The views for DBAs, as their page in the manual describes them. */
class SqlViewsTest extends SqlTest {

    private static final String PAGE = "reference/sql-views.md";

    private final String role = PostgresServer.newSchemaName();

    @Test
    void aRoleWithTheManualsGrantsRunsItsQueriesWhileNoBrokerRuns() throws IOException {
        Dialog dialog = fillEachView();
        List<String> blocks = ManualExamples.blocks(PAGE, "sql");
        sql.run("CREATE ROLE %1$s; CREATE SCHEMA AUTHORIZATION %1$s".formatted(role));
        sql.run(blocks.get(0)
                .replace("SCHEMA parley", "SCHEMA " + cluster.schema.name())
                .replace("support", role));

        sql.run("SET ROLE %s; CREATE TABLE orders AS SELECT 7 AS id, '%s'::uuid AS dialog"
                .formatted(role, dialog.handle()));

        assertThat(blocks.stream().skip(1).map(sql::value))
                .containsExactly(
                        "ServerQueue",
                        sql.value(
                                "SELECT conversation_handle FROM parley.conversation_endpoints WHERE NOT is_initiator"),
                        "7",
                        "Nowhere",
                        "Jobs");
        assertThatThrownBy(() -> sql.run("SELECT FROM parley.message")).hasMessageContaining("permission denied");
    }

    @Test
    void theManualGivesEachColumnWithItsTypeInOrder() throws IOException {
        String[] sections = Files.readString(Path.of("../../docs", PAGE)).split("\n## ", -1);
        for (String view : StableViews.NAMES) {
            assertThat(List.of(sections))
                    .filteredOn(section -> section.startsWith(view + "\n"))
                    .flatMap(section -> section.lines()
                            .filter(line -> line.startsWith("| `"))
                            .map(line -> line.replaceFirst("\\| `(.*?)` \\| `(.*?)`.*", "$1 $2"))
                            .toList())
                    .isEqualTo(sql.run("""
                            SELECT attname || ' ' || replace(atttypid::regtype::text, 'timestamp with time zone', 'timestamptz')
                            FROM pg_attribute WHERE attrelid = 'parley.%s'::regclass ORDER BY attnum""".formatted(view)));
        }
    }

    @Test
    void theyAreClosedUntilGrantedAndNoGrantLetsARoleWriteOrLockARow() {
        fillEachView();
        sql.run("CREATE ROLE %1$s; GRANT USAGE ON SCHEMA %2$s TO %1$s".formatted(role, cluster.schema.name()));
        SqlClient other = client();
        other.run("SET ROLE " + role);

        for (String name : StableViews.NAMES) {
            String view = "parley." + name;
            String column = sql.value(
                    "SELECT attname FROM pg_attribute WHERE attrelid = '" + view + "'::regclass AND attnum = 1");
            assertThatThrownBy(() -> other.run("SELECT FROM " + view)).hasMessageContaining("permission denied");

            sql.run("GRANT ALL ON " + view + " TO " + role);

            assertThat(other.run("SELECT v FROM " + view + " v")).isNotEmpty();
            for (String write :
                    List.of("DELETE FROM %s", "UPDATE %s SET %s = NULL", "INSERT INTO %s (%s) VALUES (NULL)")) {
                assertThatThrownBy(() -> other.run(write.formatted(view, column)))
                        .hasMessageMatching("(?s)ERROR: cannot (delete from|update|insert into) view.*");
            }
            // Locking a row takes a transaction id.
            other.run("BEGIN");
            Throwable refusal = catchThrowable(() -> other.run("SELECT v FROM " + view + " v FOR UPDATE"));
            if (refusal == null) {
                assertThat(other.value("SELECT pg_current_xact_id_if_assigned()"))
                        .as(view)
                        .isNull();
            } else {
                assertThat(refusal).hasMessageContaining("FOR UPDATE");
            }
            other.run("ROLLBACK");
        }
    }

    @Test
    void onlyWhatWasSentAsTextAndFitsPostgresIsText() {
        Dialog dialog = Cluster.client(broker, "grüß 😀", "", "a\0b", "damaged", "old", "far off");
        dialog.send("Request", new byte[] {'h', 'i'});
        sql.run("""
                UPDATE parley.message SET body = '\\xc328eda080' WHERE body = 'damaged';
                UPDATE parley.message SET envelope = '' WHERE body = 'old';
                UPDATE parley.message SET deliver_at = 9223372036854775806 WHERE body = 'far off'""");

        assertThat(sql.run("""
                        SELECT format('%L %s%s', message_text, message_body, delivery_time) FROM parley.queue_messages
                        ORDER BY message_sequence_number"""))
                .containsExactly(
                        "'grüß 😀' \\x6772c3bcc39f20f09f9880",
                        "'' ",
                        "NULL \\x610062",
                        "NULL \\xc328eda080",
                        "NULL \\x6f6c64",
                        "'far off' \\x666172206f6666",
                        "NULL \\x6869");
    }

    @Test
    void aCallerSeesItsOwnRequestsAndTheGroupOfTheDialogThatItHasBegun() {
        SqlClient caller = inTransaction();
        UUID handle = caller.begin("first");
        caller.run("SELECT parley.post('Jobs', '\\xff'::bytea, group_key => 'k', headers => '{\"n\": 1}')");
        String side = "SELECT concat_ws(' ', conversation_group_id, service_name, far_service, state)"
                + " FROM parley.conversation_endpoints WHERE conversation_handle = ?";
        String begun = caller.value(side, handle);
        caller.run("SELECT parley.end_conversation(parley.begin_dialog('Client', 'Jobs'), 7, 'No')");

        assertThat(caller.run("""
                        SELECT concat_ws(' ', kind, conversation_handle = ?, from_service_name, to_service_name,
                            service_contract_name, message_type_name, group_key, headers, message_body, message_text,
                            error_code, error_description)
                        FROM parley.pending_requests WHERE request_time >= now() ORDER BY request_id""", handle))
                .containsExactly(
                        "BEGIN t Client Server Talk",
                        "SEND t Client Server Talk Request \\x6669727374 first",
                        "POST Jobs DEFAULT k {\"n\": 1} \\xff",
                        "BEGIN f Client Jobs DEFAULT",
                        "END f Client Jobs DEFAULT 7 No");
        assertThat(sql.run(side, handle)).isEmpty();
        caller.run("COMMIT");
        awaitApplied();
        UUID group = session.resume(handle).groupId();
        assertThat(begun).isEqualTo(group + " Client Server SO");
        assertThat(sql.run(side, handle)).containsExactly(group + " Client Server CO");
    }

    @Test
    void aHotStandbyShowsTheSameRows() throws Exception {
        try (PostgresServer primary = new PostgresServer();
                PostgresServer standby = new PostgresServer();
                Cluster nodes = new Cluster()) {
            broker.close();
            broker = nodes.node(primary.url());
            execute("CREATE QUEUE JobQueue; CREATE SERVICE Jobs ON QUEUE JobQueue ([DEFAULT])");
            Cluster.client(broker, "one", "not\0text");
            Cluster.session(broker)
                    .dialog()
                    .from("Client")
                    .to("Nowhere")
                    .begin()
                    .send("DEFAULT", "lost");
            broker.close();
            primary.execute(nodes.schema.qualify("SELECT parley.post('Jobs', 'waits')"));
            standby.follow(primary);

            for (String view : StableViews.NAMES) {
                String query = nodes.schema.qualify("SELECT to_jsonb(v) - 'oldest_age' FROM parley." + view + " v");
                assertThat(standby.query(query)).isNotEmpty().hasSameElementsAs(primary.query(query));
            }
        }
    }

    /** Also stops the broker, and returns a dialog whose message waits. */
    private Dialog fillEachView() {
        Dialog dialog = Cluster.client(broker, "one");
        session.dialog().from("Client").to("Nowhere").begin().send("DEFAULT", "lost");
        broker.close();
        sql.run("SELECT parley.post('Jobs', 'waits')");
        return dialog;
    }
}
