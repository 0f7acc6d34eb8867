package dev.parley.broker.outbox;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.ReceivedMessage;
import dev.parley.engine.store.Store;
import dev.parley.runtime.Parley;
import dev.parley.testing.ChildJvm;
import dev.parley.testing.broker.BrokerTest;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.Connection;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Real processes drain a table that is being written, and are killed with SIGKILL. */
class OutboxKillTest extends OutboxTest {

    private static final int WRITERS = 2;

    /** Runs a broker with the settings in its arguments, until its input ends. */
    static final class Node {
        public static void main(String[] settings) throws IOException {
            Parley parley = Parley.open(Stream.of(settings)
                    .map(pair -> pair.split("=", 2))
                    .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])));
            System.in.transferTo(OutputStream.nullOutputStream());
            parley.close();
        }
    }

    @ParameterizedTest
    @EnumSource
    void eachRowArrivesOnceAndInTheOrderOfItsKey(Store store) throws Exception {
        killUnderLoad(store, 1);
    }

    @Tag("stress")
    @ParameterizedTest
    @EnumSource
    void soItDoesThroughManyKills(Store store) throws Exception {
        killUnderLoad(store, 15);
    }

    @Tag("stress")
    @Timeout(900)
    @ParameterizedTest
    @EnumSource
    void aMillionRowsGoThroughASmallHeap(Store store) throws IOException {
        open(store);
        broker.close();
        app.postNumbers("Jobs", 1_000_000);

        startNode(settings(store, "outbox", app.url));

        await().atMost(Duration.ofMinutes(14))
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> app.column("SELECT id FROM parley_outbox ORDER BY id DESC LIMIT 1")
                        .isEmpty());
    }

    private void killUnderLoad(Store store, int kills) throws Exception {
        open(store);
        broker.close();
        Map<String, String> settings = settings(store, "outbox", app.url);
        AtomicBoolean writing = new AtomicBoolean(true);
        List<Future<Integer>> writers = IntStream.range(0, WRITERS)
                .mapToObj(key -> cluster.threads.submit(() -> write("key" + key, writing)))
                .toList();

        for (int kill = 0; kill < kills; kill++) {
            Process node = startNode(settings);
            awaitDraining();
            if (store == Store.POSTGRES) {
                start(settings);
            }
            awaitDraining();
            awaitDraining();
            node.destroyForcibly().waitFor();
            broker.close();
        }
        start(settings);
        if (store == Store.POSTGRES) {
            start(settings);
        }
        awaitDraining();
        writing.set(false);
        Map<Object, List<String>> written = new HashMap<>();
        for (int key = 0; key < WRITERS; key++) {
            written.put("key" + key, Application.numbers(writers.get(key).get()));
        }
        await().atMost(BrokerTest.PATIENCE).until(() -> app.rows() == 0);

        Map<Object, List<String>> received = messages("JobQueue").stream()
                .collect(groupingBy(
                        message -> message.headers().get("JMSXGroupID"),
                        Collectors.mapping(ReceivedMessage::text, Collectors.toList())));
        assertThat(received).isEqualTo(written);
    }

    private int write(String key, AtomicBoolean writing) {
        Connection writer = app.connect();
        int count = 0;
        while (writing.get()) {
            // The pause in the database lets the other writer's higher ids commit first.
            Application.run(writer, "BEGIN");
            for (int i = 0; i < 3; i++) {
                Application.run(
                        writer,
                        "INSERT INTO parley_outbox (to_service, group_key, body) VALUES ('Jobs', ?, ?)",
                        key,
                        String.valueOf(++count));
            }
            Application.run(
                    writer, Application.POSTGRES ? "SELECT pg_sleep(random() / 100)" : "DO SLEEP(RAND() / 100)");
            Application.run(writer, "COMMIT");
        }
        return count;
    }

    /** Waits until a row that is there now has been deleted. */
    private void awaitDraining() {
        List<String> rows = await().atMost(BrokerTest.PATIENCE)
                .until(() -> app.column("SELECT id FROM parley_outbox ORDER BY id LIMIT 1"), ids -> !ids.isEmpty());
        await().atMost(Duration.ofMinutes(1))
                .until(() -> app.column("SELECT id FROM parley_outbox WHERE id = " + rows.get(0))
                        .isEmpty());
    }

    private Process startNode(Map<String, String> settings) throws IOException {
        String[] arguments = settings.entrySet().stream().map(Object::toString).toArray(String[]::new);
        Process node = new ProcessBuilder(ChildJvm.command(
                        List.of("-XX:TieredStopAtLevel=1", "-Xmx256m"), Node.class.getName(), arguments))
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("node.log").toFile())
                .start();
        opened.push(node::destroyForcibly);
        return node;
    }
}
