package dev.parley.it.portability;

import static dev.parley.it.portability.app.Sending.BROKER_FIRST;
import static dev.parley.it.portability.app.Sending.DATABASE_FIRST;
import static dev.parley.it.portability.app.Sending.ROLLED_BACK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.it.portability.app.Listener;
import dev.parley.it.portability.app.Sending;
import dev.parley.it.portability.driver.HoldingConnection.Point;
import dev.parley.it.server.WildFly;
import dev.parley.testing.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.MethodSource;

/** One application and the same parley.rar on each server. Only the profile {@code servers} runs it. */
@ParameterizedClass(name = "{0}")
@MethodSource("dev.parley.it.portability.Product#chosen")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ServersSuite {
    static final List<Listener> LISTENERS = List.of(Listener.DIALOG, Listener.TYPED, Listener.JMS);

    private static final boolean ON_POSTGRES = "postgres".equals(System.getProperty("store"));

    private static Database database;
    private static Server server;
    private static Application application;

    @Parameter
    Product product;

    @BeforeParameterizedClassInvocation
    static void install(Product product) throws IOException {
        database = new Database();
        server = product.create();
        application = new Application(server.httpPort());
        Map<String, String> settings =
                ON_POSTGRES ? Map.of("PARLEY_STORE", database.url(), "PARLEY_USER", PostgresServer.USER) : Map.of();
        server.install(new Server.Setup(Application.archive(), Database.driver(), database.url(), settings));
        awaitApplication();
    }

    @AfterParameterizedClassInvocation
    static void remove() {
        try (Database closed = database) {
            server.close();
        }
    }

    @Test
    @Order(1)
    void theServerFindsNoFaultWithTheArchiveAndTheStoreIsInItsDirectory() {
        assertThat(server.log())
                .doesNotContain("lacks internals", "SLF4J", "WFLYSRV0002", "Transform failure", "ClassCastException");
        assertThat(Files.isDirectory(server.store())).isEqualTo(!ON_POSTGRES);
    }

    @ParameterizedTest
    @FieldSource("LISTENERS")
    @Order(2)
    void aRequestIsAnsweredAndCommitsWithTheDatabase(Listener listener) {
        String name = "plain-" + listener;

        assertThat(application.send(listener, name, DATABASE_FIRST).join()).isEqualTo("committed");

        assertHandledOnce(name, List.of(name));
        assertThat(application.replies(name)).containsExactly(name + " at attempt 1");
    }

    @ParameterizedTest
    @FieldSource("LISTENERS")
    @Order(2)
    void aSendThatIsRolledBackNeverArrives(Listener listener) {
        String name = "undone-" + listener;

        assertThat(application.send(listener, name, ROLLED_BACK).join()).isEqualTo("rolled back");

        assertHandledOnce(name, List.of());
    }

    /** Servers prepare in different orders. With both, the broker has prepared once before the database refuses. */
    @ParameterizedTest
    @FieldSource("LISTENERS")
    @Order(2)
    void aSendIsUndoneIfTheDatabaseRefusesToPrepare(Listener listener) {
        String name = "vetoed-" + listener;

        assertThat(application.send(listener, name, BROKER_FIRST).join()).isEqualTo("rolled back");
        assertThat(application.send(listener, name, DATABASE_FIRST).join()).isEqualTo("rolled back");

        assertHandledOnce(name, List.of());
    }

    @ParameterizedTest
    @FieldSource("LISTENERS")
    @Order(2)
    void aFailedDeliveryIsUndoneLoggedAndRepeated(Listener listener) {
        String name = "failing-" + listener;

        application.send(listener, name, DATABASE_FIRST).join();

        assertHandledOnce(name, List.of(name));
        assertThat(application.replies(name)).containsExactly(name + " at attempt 2");
        assertThat(server.log()).contains("The first attempt at " + name + " fails.");
        assertThat(server.log()
                        .lines()
                        .filter(line -> line.matches(".*Attempt 1 at .*" + listener.service + "] failed.*")))
                .as("Parley's warnings, which leave the server's wrappers out")
                .isNotEmpty()
                .noneMatch(line -> line.contains("thrown as"));
    }

    @Test
    @Order(2)
    void aDeliveryCommitsIfItCallsSeveralHandlersOrNone() {
        String dialog = application.tell();
        awaitNoWork();
        assertThat(database.entries("told"))
                .containsExactlyInAnyOrder(
                        "told-1 noted at attempt 1", "told-2 remarked at attempt 1", "told-3 noted at attempt 1");

        application.end(dialog);

        awaitNoWork();
    }

    @Test
    @Order(2)
    void aDeliveryThatOutlastsItsTransactionTimeoutIsRepeated() {
        application.send(Listener.TIMED, "timed", DATABASE_FIRST).join();

        patiently().until(() -> !application.replies("timed").isEmpty());
        assertThat(application.replies("timed")).containsExactly("timed at attempt 2");
    }

    @Test
    @Order(3)
    void aStopDuringDeliveriesCountsAgainstNoMessage() {
        List<String> names = new ArrayList<>();
        for (int number = 0; number < 40; number++) {
            for (Listener listener : LISTENERS) {
                names.add("slow-" + listener + "-" + number);
                application
                        .send(listener, names.get(names.size() - 1), DATABASE_FIRST)
                        .join();
            }
        }

        server.stop();
        assertThat(database.entries("slow")).as("the entries at the stop").hasSizeLessThan(2 * names.size());
        database.speedUp();
        server.start();

        awaitApplication();
        assertHandledOnce("slow", names);
        assertThat(application.replies("slow")).allMatch(reply -> reply.endsWith(" at attempt 1"));
    }

    @Test
    @Order(4)
    void afterAKillBetweenPrepareAndCommitNothingIsLostRepeatedOrInDoubt() throws Exception {
        List<String> survivors = new ArrayList<>();
        try (AutoCloseable holding = database.holding()) {
            for (Point point : Point.values()) {
                int inDoubt = application.branches().size();
                survivors.addAll(holdSendersAndListeners(point));
                assertThat(application.branches())
                        .as("the broker's branches, with those %s", point)
                        .hasSizeGreaterThan(inDoubt);
            }
            server.kill();
        }

        server.start();

        awaitApplication();
        assertHandledOnce("held", survivors);
    }

    /** Returns the requests that must be answered after a crash. */
    private static List<String> holdSendersAndListeners(Point point) {
        List<String> survivors = new ArrayList<>();
        for (Listener listener : LISTENERS) {
            for (Sending sending : List.of(DATABASE_FIRST, BROKER_FIRST)) {
                String name = "held-%s-%s-%s".formatted(point, listener, sending);
                hold(name, "sent", point, listener, sending);
                if (point == Point.DECIDED) {
                    survivors.add(name);
                }
            }
            String name = "held-%s-%s-delivery".formatted(point, listener);
            hold(name, "handled", point, listener, DATABASE_FIRST);
            survivors.add(name);
        }
        return survivors;
    }

    private static void hold(String name, String step, Point point, Listener listener, Sending sending) {
        int before = database.held();
        database.hold(name, step, point);
        CompletableFuture<String> unused = application.send(listener, name, sending);
        patiently().alias(name).until(() -> database.held() > before);
    }

    /** Waits until no work is left. Of the requests with this prefix, exactly these must have been sent and answered. */
    private static void assertHandledOnce(String prefix, List<String> names) {
        awaitNoWork();
        assertThat(database.entries(prefix))
                .containsExactlyInAnyOrderElementsOf(names.stream()
                        .flatMap(name -> Stream.of(name + " sent", name + " handled"))
                        .toList());
        assertThat(application.replies(prefix))
                .map(reply -> reply.substring(0, reply.indexOf(' ')))
                .containsExactlyInAnyOrderElementsOf(names);
    }

    private static void awaitNoWork() {
        patiently().untilAsserted(() -> {
            assertThat(application.unfinished()).isEmpty();
            assertThat(database.prepared()).isEmpty();
        });
    }

    private static void awaitApplication() {
        patiently().alias("the application's start").ignoreExceptions().untilAsserted(() -> application.replies(""));
    }

    private static ConditionFactory patiently() {
        return await().atMost(WildFly.PATIENCE).pollInterval(Duration.ofMillis(100));
    }
}
