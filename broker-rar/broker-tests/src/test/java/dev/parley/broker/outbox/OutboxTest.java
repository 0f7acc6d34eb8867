package dev.parley.broker.outbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.parley.BrokerSession;
import dev.parley.ReceivedMessage;
import dev.parley.engine.Engine;
import dev.parley.engine.intake.RequestIntake.Progress;
import dev.parley.engine.node.RequestSources;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.outbox.OutboxDrain;
import dev.parley.engine.outbox.OutboxTable;
import dev.parley.engine.outbox.Outboxes;
import dev.parley.runtime.Parley;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.outbox.JdbcOutboxTable;
import dev.parley.runtime.outbox.TableName;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.broker.Cluster;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** An application's outbox, and a broker with the services Jobs and Mail. The tests run each round of a drain themselves. */
@Timeout(120)
abstract class OutboxTest {

    enum Store {
        EMBEDDED,
        POSTGRES
    }

    /** Ends a drain at once, as the death of its process would. */
    static final class Killed extends Error {
        private static final long serialVersionUID = 1L;
    }

    static final String SERVICES = """
            CREATE QUEUE JobQueue; CREATE SERVICE Jobs ON QUEUE JobQueue ([DEFAULT]);
            CREATE QUEUE MailQueue; CREATE SERVICE Mail ON QUEUE MailQueue ([DEFAULT]);""";

    final Application app = new Application();
    final Cluster cluster = new Cluster();
    final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @TempDir
    Path directory;

    Broker broker;

    @AfterEach
    void close() throws Exception {
        try (app;
                cluster) {
            for (AutoCloseable resource : opened) {
                resource.close();
            }
        }
    }

    Map<String, String> settings(Store store, String... more) {
        Map<String, String> settings = new HashMap<>(
                store == Store.EMBEDDED
                        ? Map.of("store", directory.resolve("store").toString())
                        : Map.of(
                                "store",
                                PostgresServer.common().url(),
                                "user",
                                PostgresServer.USER,
                                "schema",
                                cluster.schema.name()));
        for (int i = 0; i < more.length; i += 2) {
            settings.put(more[i], more[i + 1]);
        }
        return settings;
    }

    void open(Store store, String... moreSettings) {
        start(settings(store, moreSettings));
        execute(SERVICES);
    }

    /** Makes it the test's broker. */
    Parley start(Map<String, String> settings) {
        Parley parley = Parley.open(settings);
        opened.push(parley);
        broker = parley.internalBroker();
        return parley;
    }

    void execute(String statements) {
        broker.definitions().execute(statements);
    }

    OutboxTable table() {
        return table(app.connect());
    }

    static OutboxTable table(Connection connection) {
        return new JdbcOutboxTable(TableName.DEFAULT, Application.lending(connection));
    }

    /** A drain that shares only the store with the others, like that of another node or of a later start. */
    OutboxDrain node(OutboxTable table) {
        Engine engine = broker.engine();
        return new Outboxes(
                        new StoreReads(engine.store(), engine.lifecycle()),
                        engine.catalogs(),
                        engine.transactions(),
                        new RequestSources(),
                        engine.ids(),
                        engine.limits().maxBodySize())
                .add("test", table)
                .drain();
    }

    /** Runs rounds until one moves nothing. */
    static OutboxDrain drain(OutboxDrain drain) {
        for (int round = 0; drain.round() != Progress.NONE; round++) {
            assertThat(round).as("rounds").isLessThan(5_000);
        }
        return drain;
    }

    /** Posts the first batch, and dies before it is deleted. */
    void postAndDie() {
        assertThat(diesAfterPosting(table())).isTrue();
    }

    /** False if the round ends with nothing to delete. */
    boolean diesAfterPosting(OutboxTable table) {
        AtomicBoolean loaded = new AtomicBoolean();
        OutboxDrain dying = node(Calls.around(
                OutboxTable.class,
                table,
                call -> {
                    if (call.equals("delete") && loaded.get()) {
                        throw new Killed();
                    }
                },
                call -> loaded.compareAndSet(false, call.equals("load"))));
        return catchThrowableOfType(Killed.class, dying::round) != null;
    }

    List<ReceivedMessage> messages(String queue) {
        BrokerSession session = Cluster.session(broker);
        List<ReceivedMessage> all = new ArrayList<>();
        for (boolean more = true; more; ) {
            more = all.addAll(session.receive(queue).messages());
        }
        return all;
    }

    List<String> texts(String queue) {
        return messages(queue).stream().map(ReceivedMessage::text).toList();
    }

    static String obstacleOf(OutboxDrain drain) {
        return drain.survey().obstacle().map(Object::toString).orElse("");
    }
}
