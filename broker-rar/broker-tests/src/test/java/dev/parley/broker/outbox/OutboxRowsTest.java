package dev.parley.broker.outbox;

import static dev.parley.broker.outbox.Application.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.ReceivedMessage;
import dev.parley.admin.SkippedMessage;
import dev.parley.engine.outbox.OutboxDrain;
import dev.parley.engine.outbox.OutboxTable;
import dev.parley.engine.sql.WaitingRequests;
import dev.parley.engine.store.Store;
import dev.parley.runtime.outbox.OutboxDdl;
import dev.parley.runtime.outbox.TableName;
import dev.parley.testing.PostgresServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What becomes of each kind of row. */
class OutboxRowsTest extends OutboxTest {

    private static final String TEXT = "Grüße, € 東京 😀 \\ ' \r\n ";

    @Test
    void aRowArrivesAsItWasWrittenWhateverTheConnectionsCharset() {
        open(Store.EMBEDDED);
        execute(
                "CREATE MESSAGE TYPE [注文]; CREATE CONTRACT C ([注文] SENT BY INITIATOR); CREATE SERVICE [倉庫] ON QUEUE JobQueue (C)");
        byte[] bytes = {0, -1, -128, 39, 92};
        app.run(
                "INSERT INTO parley_outbox (to_service, message_type, group_key, headers, body) VALUES ('倉庫', '注文', '😀', ?, ?)",
                "{\"city\": \"東京\", \"n\": 7}",
                TEXT);
        app.run("INSERT INTO parley_outbox (to_service, binary_body) VALUES ('Mail', ?)", bytes);
        app.run("INSERT INTO parley_outbox (to_service, body) VALUES ('Mail', '')");
        Connection parleys = app.connect();
        if (!POSTGRES) {
            Application.run(parleys, "SET character_set_results = latin1, character_set_connection = latin1");
        }
        assertThat(table(parleys).list("Mail", 9))
                .extracting(OutboxTable.Head::service)
                .containsExactly("倉庫");
        assertThat(table(parleys).list("倉庫", 9)).isEmpty();

        drain(node(table(parleys)));

        assertThat(messages("JobQueue")).singleElement().satisfies(message -> {
            assertThat(message.text()).isEqualTo(TEXT);
            assertThat(message.type()).isEqualTo("注文");
            assertThat(message.headers())
                    .containsEntry("city", "東京")
                    .containsEntry("n", 7)
                    .containsEntry("JMSXGroupID", "😀");
        });
        assertThat(messages("MailQueue")).extracting(ReceivedMessage::body).containsExactly(bytes, new byte[0]);
    }

    @Test
    void aTableInAnotherCharsetAndCollationGivesTheSameTextAndKeepsServicesApart() throws SQLException {
        open(Store.EMBEDDED);
        Connection connection = POSTGRES ? postgresIn("LATIN1") : app.connect();
        if (!POSTGRES) {
            app.run("ALTER TABLE parley_outbox CONVERT TO CHARACTER SET latin1 COLLATE latin1_swedish_ci");
        }
        Application.post(connection, "Jobs", "Grüße");
        Application.post(connection, "jobs", "wrong case");
        Application.post(connection, "Jobs ", "with a space");
        Application.post(connection, "Jobs", "été");

        drain(node(table(connection)));

        assertThat(texts("JobQueue")).containsExactly("Grüße", "été");
        assertThat(broker.views().skippedMessages().stream())
                .extracting(SkippedMessage::text)
                .containsExactlyInAnyOrder("wrong case", "with a space");
    }

    @Test
    void invalidTextHoldsUpNoOtherRow() throws SQLException {
        open(Store.EMBEDDED);
        Connection connection = POSTGRES ? postgresIn("SQL_ASCII") : app.connect();
        Application.post(connection, "Jobs", "a");
        String invalid = POSTGRES ? "E'\\xFC'" : "_utf8mb4 X'EDA080'";
        Application.run(connection, "INSERT INTO parley_outbox (to_service, body) VALUES ('Jobs', " + invalid + ")");
        Application.post(connection, "Jobs", "b");
        String toInvalidService = "INSERT INTO parley_outbox (to_service, body) VALUES (" + invalid + ", 'c')";
        if (POSTGRES) {
            assertThatThrownBy(() -> Application.run(connection, toInvalidService))
                    .hasStackTraceContaining("0xfc");
        } else {
            Application.run(connection, toInvalidService);
        }

        assertThat(obstacleOf(drain(node(table(connection)))))
                .contains("id 2", POSTGRES ? "cannot read" : "not valid Unicode");
        assertThat(texts("JobQueue")).containsExactly("a", "b");
    }

    @ParameterizedTest
    @EnumSource
    void aBadRowIsSetAsideOrStaysWithItsErrorAndHoldsUpNoOther(Store store) {
        open(store, "maxBodySize", "10");
        app.post("Jobs", "a");
        app.run("INSERT INTO parley_outbox (to_service, group_key) VALUES ('Jobs', 'k')");
        app.run("INSERT INTO parley_outbox (to_service, body, binary_body) VALUES ('Jobs', 'both', ?)", new byte[1]);
        app.post("Jobs", "x".repeat(100_000), "eleven byte");
        app.post("", "nobody");
        app.run("INSERT INTO parley_outbox (to_service, message_type, body) VALUES ('Jobs', 'Odd', 'type')");
        app.run("INSERT INTO parley_outbox (to_service, headers, body) VALUES ('Jobs', '{oops', 'headers')");
        app.post("Jobs", "b");

        OutboxDrain drain = drain(node(table()));

        assertThat(texts("JobQueue")).containsExactly("a", "b");
        assertThat(broker.views().skippedMessages().stream())
                .extracting(SkippedMessage::text)
                .containsExactlyInAnyOrder("eleven byte", "nobody", "type", "headers");
        assertThat(app.column("SELECT error_text FROM parley_outbox WHERE error_number <> 0 ORDER BY id"))
                .satisfiesExactly(
                        text -> assertThat(text).contains("neither"),
                        text -> assertThat(text).contains("both"),
                        text -> assertThat(text).contains("100001 bytes"));
        assertThat(drain.survey().count()).isEqualTo(3);
        assertThat(obstacleOf(drain)).contains("cannot be posted", "error_number to 0");

        app.run("UPDATE parley_outbox SET body = 'mended', binary_body = NULL, error_number = 0");
        assertThat(obstacleOf(drain(drain))).isEmpty();
        assertThat(texts("JobQueue")).containsExactly("mended", "mended", "mended");
    }

    @ParameterizedTest
    @EnumSource
    void theRowsOfAFullQueueWaitInOrderAndOthersPass(Store store) {
        open(store);
        execute("ALTER QUEUE JobQueue WITH MAX_BYTES = 500");
        app.post("Jobs", "a".repeat(250), "b".repeat(250), "x");
        app.postNumbers("Jobs", 995);
        app.postNumbers("Mail", 1_100);
        OutboxDrain drain = node(table());

        drain.round();
        assertThat(app.rows()).as("after a whole batch for Mail").isLessThanOrEqualTo(997 + 100);
        drain(drain);

        assertThat(texts("MailQueue")).isEqualTo(Application.numbers(1_100));
        assertThat(obstacleOf(drain)).contains("service 'Jobs' has no room");
        assertThat(texts("JobQueue")).containsExactly("a".repeat(250));

        execute("ALTER QUEUE JobQueue WITH MAX_BYTES = UNLIMITED");
        assertThat(obstacleOf(drain(drain))).isEmpty();
        List<String> rest = texts("JobQueue");
        assertThat(rest).startsWith("b".repeat(250), "x");
        assertThat(rest.subList(2, rest.size())).isEqualTo(Application.numbers(995));
    }

    @Test
    void aServiceWhoseRowsFailToLoadHoldsUpNoOther() {
        open(Store.EMBEDDED);
        app.post("Jobs", "a");
        app.post("Mail", "b");
        execute("CREATE SERVICE Other ON QUEUE JobQueue ([DEFAULT])");
        app.post("Other", "c");
        OutboxTable real = table();
        OutboxTable failing = (OutboxTable) java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {OutboxTable.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("load")
                            && arguments[0].toString().contains("id=2,")) {
                        throw new OutOfMemoryError("Java heap space");
                    }
                    return method.getName().equals("equals") ? true : method.invoke(real, arguments);
                });
        OutboxDrain drain = node(failing);

        drain.round();
        drain.round();

        assertThat(app.column("SELECT body FROM parley_outbox")).containsExactly("b");
        assertThat(obstacleOf(drain)).contains("Java heap space");
    }

    @Test
    void theSurveyGivesTheCountAndTheAgeInAnyTimeZone() {
        open(Store.EMBEDDED);
        app.post("Jobs", "a", "b");
        app.run("UPDATE parley_outbox SET created_at = created_at - INTERVAL '2' HOUR WHERE id = 1");
        Connection parleys = app.connect();
        Application.run(parleys, POSTGRES ? "SET TIME ZONE 'Asia/Tokyo'" : "SET time_zone = '+09:00'");

        WaitingRequests waiting = node(table(parleys)).survey();

        assertThat(waiting.count()).isEqualTo(2);
        assertThat(waiting.oldest().toHours()).isEqualTo(2);
    }

    private Connection postgresIn(String encoding) throws SQLException {
        PostgresServer server = PostgresServer.common();
        server.execute("CREATE DATABASE %s ENCODING '%s' TEMPLATE template0".formatted(app.schema, encoding));
        Connection connection = DriverManager.getConnection(server.url(app.schema), PostgresServer.USER, "");
        opened.push(connection);
        Application.run(connection, OutboxDdl.POSTGRESQL.creating(TableName.DEFAULT));
        return connection;
    }

    @ParameterizedTest
    @EnumSource
    void theRowsOfAServiceThatIsYetToBeCreatedWaitInOrderAndOthersPass(Store store) {
        open(store);
        app.postNumbers("Audit", 1_200);
        app.post("Mail", "a");

        OutboxDrain drain = drain(node(table()));
        assertThat(texts("MailQueue")).containsExactly("a");
        assertThat(obstacleOf(drain)).contains("Service 'Audit' does not exist");

        execute("CREATE SERVICE Audit ON QUEUE JobQueue ([DEFAULT])");
        assertThat(obstacleOf(drain(drain))).isEmpty();
        assertThat(texts("JobQueue")).isEqualTo(Application.numbers(1_200));
        assertThat(broker.views().skippedMessages().stream()).isEmpty();
    }
}
