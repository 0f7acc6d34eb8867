package dev.parley.engine.poison;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerSession;
import dev.parley.ReceivedMessage;
import dev.parley.admin.MessageInfo;
import dev.parley.admin.ParkedGroup;
import dev.parley.runtime.Parley;
import dev.parley.testing.ChildJvm;
import dev.parley.testing.PostgresServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A message that kills the process each time that it is delivered. */
@Timeout(180)
class CrashLoopTest {

    private static final int KILLED = 3;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void reachesItsPoisonActionAndTakesNoOtherWithIt(boolean postgres, @TempDir Path directory) throws Exception {
        String[] store = postgres
                ? new String[] {PostgresServer.common().url(), PostgresServer.newSchemaName()}
                : new String[] {directory.resolve("store").toString()};
        try (Parley broker = open(store);
                BrokerSession session = broker.createSession()) {
            broker.execute("""
                    CREATE QUEUE Q WITH POISON_MESSAGE_HANDLING (ACTION = PARK, MAX_ATTEMPTS = 2);
                    CREATE SERVICE S ON QUEUE Q ([DEFAULT])""");
            List.of("bystander", "killer")
                    .forEach(text -> session.dialog().from("S").to("S").begin().send("DEFAULT", text));
        }

        List<Integer> exits = new ArrayList<>();
        do {
            exits.add(new ProcessBuilder(
                            ChildJvm.command(List.of("-XX:TieredStopAtLevel=1"), CrashLoopTest.class.getName(), store))
                    .redirectErrorStream(true)
                    .redirectOutput(
                            directory.resolve("run" + exits.size() + ".log").toFile())
                    .start()
                    .waitFor());
        } while (exits.get(exits.size() - 1) == KILLED && exits.size() < 6);

        // The first attempt is not stored, as a healthy broker pays nothing for this.
        assertThat(exits).containsExactly(KILLED, KILLED, KILLED, 0);
        assertThat(directory.resolve("run0.log")).content().contains("killer redelivered: false, attempt 1");
        assertThat(directory.resolve("run1.log")).content().contains("killer redelivered: true, attempt 1");
        assertThat(directory.resolve("run2.log")).content().contains("killer redelivered: true, attempt 2");
        try (Parley broker = open(store)) {
            assertThat(broker.views().queue("Q").stream())
                    .extracting(MessageInfo::text)
                    .containsExactly("killer");
            assertThat(broker.views().parkedGroups().stream())
                    .extracting(ParkedGroup::cause)
                    .singleElement()
                    .asString()
                    .contains("process stopped");
        }
    }

    /** The bystander is under way whenever the killer strikes, if the broker lets both run at once. */
    public static void main(String[] store) {
        CountDownLatch bystander = new CountDownLatch(1);
        try (Parley broker = open(store)) {
            broker.listen("Q", delivery -> {
                ReceivedMessage message = delivery.messages().iterator().next();
                System.out.println(
                        message.text() + " redelivered: " + message.isRedelivered() + ", attempt " + message.attempt());
                if (message.text().equals("killer")) {
                    awaitBriefly(bystander);
                    Runtime.getRuntime().halt(KILLED);
                }
                bystander.countDown();
                awaitBriefly(new CountDownLatch(1));
            });
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> broker.views().parkedGroups().stream().count()
                            == broker.views().queue("Q").stream().count());
        }
    }

    private static void awaitBriefly(CountDownLatch latch) {
        try {
            boolean unused = latch.await(1, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static Parley open(String[] store) {
        return Parley.open(
                store.length == 1
                        ? Map.of("store", store[0])
                        : Map.of("store", store[0], "schema", store[1], "user", "postgres"));
    }
}
