package dev.parley.sqlite;

import static dev.parley.testing.store.StoreSamples.adding;
import static dev.parley.testing.store.StoreSamples.branch;
import static dev.parley.testing.store.StoreSamples.changes;
import static dev.parley.testing.store.StoreSamples.endpoint;
import static dev.parley.testing.store.StoreSamples.message;
import static dev.parley.testing.store.StoreSamples.noise;
import static dev.parley.testing.store.StoreSamples.put;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.BrokerException;
import dev.parley.MessageKind;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Span;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.Store;
import dev.parley.sqlite.connection.Sql;
import dev.parley.testing.ChildJvm;
import dev.parley.testing.Heap;
import dev.parley.testing.store.StoreFixture;
import dev.parley.testing.store.StoreSamples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteStoreTest extends StoreFixture {

    @TempDir
    Path directory;

    @TempDir
    Path elsewhere;

    /** Opens a store from another process, and prints what came of it. */
    public static void main(String[] arguments) {
        try (Store opened = SqliteStore.open(Path.of(arguments[0]))) {
            System.out.println("opened " + opened.brokerId());
        } catch (BrokerException e) {
            System.out.println(e.getMessage());
        }
    }

    @Override
    protected Store open() {
        return SqliteStore.open(directory);
    }

    @Test
    void keepsOutASecondBrokerAndStillKeepsOutOtherProcessesAfterThat() throws Exception {
        assertThatThrownBy(this::open).hasMessageContaining("in use by another broker in this JVM");

        assertThat(openFromAnotherProcess())
                .contains("in use by another process")
                .contains("parley.store");
        store.close();
        assertThat(openFromAnotherProcess()).contains("opened " + store.brokerId());
        store = open();
    }

    @Test
    void aViewFirstEmptiesTheLogThatEarlierReadsHaveLetGrow() throws Exception {
        ConversationEndpoint endpoint = stored(endpoint(), 0);
        Path log = directory.resolve("parley.db-wal");
        Message large = message(0, MessageKind.APPLICATION, new byte[65 << 20]);
        try (Sql slow = new Sql(directory.resolve("parley.db"));
                ResultSet snapshot = slow.query("SELECT * FROM endpoint")) {
            assertThat(snapshot.next()).isTrue();
            commit(changes(changes -> changes.put().add(put(endpoint, large))));
            assertThat(store.views().groups(null, 9))
                    .as("a view beside a backup")
                    .hasSize(1);
            assertThat(Files.size(log)).isGreaterThan(65 << 20);
        }

        assertThat(store.views().groups(null, 9)).hasSize(1);

        assertThat(log).isEmptyFile();
        assertThat(messages(MessageBox.QUEUE, endpoint))
                .extracting(Message::content)
                .containsExactly(large.content());
    }

    @Test
    void opensADirectoryWithAnAwkwardName() {
        Path awkward = elsewhere.resolve("my data?x=1 #%41;");

        SqliteStore.open(awkward).close();

        assertThat(awkward.resolve("parley.db")).isNotEmptyFile();
    }

    @Test
    void refusesANewerFormatByName() throws SQLException {
        SqliteStore.open(elsewhere).close();
        try (Sql sql = new Sql(elsewhere.resolve("parley.db"))) {
            sql.execute("PRAGMA user_version = 99");
        }

        assertThatThrownBy(() -> SqliteStore.open(elsewhere)).hasMessageContaining("has format 99");
    }

    @Test
    void refusesAFileThatIsNotADatabaseAndLeavesItAlone() throws IOException {
        Path file = Files.write(elsewhere.resolve("parley.db"), noise(9000));

        assertThatThrownBy(() -> SqliteStore.open(elsewhere))
                .isInstanceOf(BrokerException.class)
                .hasMessageContaining("not a database");
        assertThat(file).hasBinaryContent(noise(9000));
    }

    @Test
    void refusesSomebodyElsesDatabase() throws SQLException {
        try (Sql sql = new Sql(elsewhere.resolve("parley.db"))) {
            sql.execute("CREATE TABLE theirs (x)");
        }

        assertThatThrownBy(() -> SqliteStore.open(elsewhere)).hasMessageContaining("not Parley's");
    }

    @Test
    void leavesNoChunkBehindHoweverALargeMessageGoes() throws SQLException {
        ConversationEndpoint endpoint = stored(endpoint(), 0);
        Message large = message(0, MessageKind.APPLICATION, noise(700_000));
        Changes sending = changes(changes -> changes.put().add(put(endpoint, large)));

        begin().prepare(branch(1), sending);
        store.finishPrepared(branch(1), false);
        commit(changes(changes -> changes.put().add(put(endpoint(), large))));
        assertThat(chunks()).as("rolled back, or sent to nobody").isZero();
        commit(sending);
        assertThatThrownBy(() -> commit(sending)).isInstanceOf(BrokerException.class);
        assertThat(chunks()).as("committed once, then refused").isEqualTo(3);
        commit(changes(changes -> changes.removed().add(endpoint.handle())));
        assertThat(chunks()).as("removed").isZero();
    }

    @Test
    void aBodyThatMessagesShareIsStoredOnceAndGoesWithTheLastOfThem() throws SQLException {
        ConversationEndpoint one = stored(endpoint(), 0);
        ConversationEndpoint two = stored(endpoint(), 0);
        byte[] body = noise(700_000);
        Message first = message(0, MessageKind.APPLICATION, body);
        commit(changes(changes -> changes.put()
                .addAll(List.of(
                        put(endpoint(), first),
                        put(one, first),
                        put(two, first),
                        put(two, message(1, MessageKind.APPLICATION, body))))));
        assertThat(chunks()).isEqualTo(3);

        commit(changes(changes -> changes.removed().add(one.handle())));
        commit(changes(changes -> changes.taken().add(new Span(MessageBox.QUEUE, two.handle(), 0, 0))));
        assertThat(messages(MessageBox.QUEUE, two))
                .singleElement()
                .matches(left -> Arrays.equals(left.content().body(), body));
        commit(changes(changes -> changes.taken().add(new Span(MessageBox.QUEUE, two.handle(), 1, 1))));
        assertThat(chunks()).isZero();
    }

    @Test
    void aBranchWithManyBodiesIsPreparedWithoutCopyingThemAllAndOutlastsARestart() {
        ConversationEndpoint endpoint = stored(endpoint(), 0);
        byte[] body = noise(200_000);
        Changes sending = changes(changes -> IntStream.range(0, 200)
                .forEach(i -> changes.put().add(put(endpoint, message(i, MessageKind.APPLICATION, body)))));

        assertThat(Heap.allocatedBy(() -> begin().prepare(branch(1), sending))).isLessThan(10 << 20);

        restart();
        store.finishPrepared(branch(1), true);
        Span all = Span.all(MessageBox.QUEUE, endpoint.handle());
        assertThat(begin().messages(all, new Budget(200, Long.MAX_VALUE)))
                .hasSize(200)
                .allMatch(stored -> Arrays.equals(stored.content().body(), body));
    }

    @Test
    void dropsChunksThatACrashLeftStaged() throws SQLException {
        try (Sql sql = new Sql(directory.resolve("parley.db"))) {
            sql.update("INSERT INTO chunk VALUES (7, 0, ?)", (Object) noise(10));
        }

        restart();

        assertThat(chunks()).isZero();
    }

    @Test
    void oneFailingTransactionDoesNotFailThoseThatShareItsSync() throws Exception {
        ConversationEndpoint taken = stored(endpoint(), 1);
        List<ConversationEndpoint> good =
                Stream.generate(StoreSamples::endpoint).limit(200).toList();
        List<Future<?>> outcomes = new ArrayList<>();

        for (ConversationEndpoint endpoint : good) {
            outcomes.add(threads.submit(() -> commit(adding(endpoint, 1))));
            outcomes.add(threads.submit(
                    () -> assertThatThrownBy(() -> commit(adding(taken, 1))).isInstanceOf(BrokerException.class)));
        }
        for (Future<?> outcome : outcomes) {
            outcome.get();
        }

        assertThat(good).allSatisfy(endpoint -> assertThat(queued(endpoint)).containsExactly(0L));
    }

    private int chunks() throws SQLException {
        try (Sql sql = new Sql(directory.resolve("parley.db"))) {
            return sql.first(row -> row.getInt(1), "SELECT count(*) FROM chunk").orElseThrow();
        }
    }

    private String openFromAnotherProcess() throws IOException {
        Process process = new ProcessBuilder(
                        ChildJvm.command(List.of(), getClass().getName(), directory.toString()))
                .redirectErrorStream(true)
                .start();
        return new String(process.getInputStream().readAllBytes(), UTF_8);
    }

    @Test
    void aFileIsNoPlaceForAStore(@TempDir Path elsewhere) throws Exception {
        Path file = Files.createFile(elsewhere.resolve("orders.sql"));

        assertThatThrownBy(() -> SqliteStore.open(file)).hasMessageContaining("it is a file");
    }
}
