package dev.parley.it.subsystem;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.it.server.Build;
import dev.parley.it.server.Http;
import dev.parley.it.server.Installation;
import dev.parley.it.server.Management;
import dev.parley.it.server.WildFly;
import dev.parley.it.subsystem.checkout.CheckoutServlet;
import dev.parley.it.telemetry.Collector;
import dev.parley.it.telemetry.Subsystems;
import dev.parley.testing.PostgresServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;
import org.jboss.dmr.ModelNode;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The broker in the management model of one installed server, which has telemetry and role-based access control. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ManagementIT {
    private static final String PARLEY = "/subsystem=parley";
    private static final Map<String, Boolean> EVERYTHING = Map.of("recursive", true, "include-runtime", true);
    private static final Pattern EXAMPLE = Pattern.compile("```cli\n(.*?)```", Pattern.DOTALL);
    private static final String ALL_TABLES =
            "SELECT string_agg('parley.' || tablename, ', ') FROM pg_tables WHERE schemaname = 'parley'";
    private static final String DEFINITIONS = """
            CREATE QUEUE PaymentQueue WITH POISON_MESSAGE_HANDLING (ACTION = DEAD_LETTER, MAX_ATTEMPTS = 1);
            CREATE SERVICE Payment ON QUEUE PaymentQueue ([DEFAULT]);
            CREATE QUEUE ShippingQueue WITH POISON_MESSAGE_HANDLING (ACTION = PARK, MAX_ATTEMPTS = 1);
            CREATE SERVICE Shipping ON QUEUE ShippingQueue ([DEFAULT]);
            CREATE QUEUE sales.Orders;
            CREATE QUEUE [sales.Orders];
            CREATE QUEUE Stopped WITH STATUS = OFF;
            """;

    private static WildFly server;
    private static Management management;
    private static Collector collector;

    @BeforeAll
    static void start() {
        collector = new Collector();
        server = Installation.server("management");
        Installation.run(server, "install");
        management = server.start().management();
        Subsystems.add(server, collector);
        management.write("/core-service=management/access=authorization", "provider", "rbac");
        reload("NORMAL");
        management.deploy(checkoutWith(DEFINITIONS));
    }

    @AfterAll
    static void stop() {
        server.close();
        collector.close();
    }

    @Test
    void queuesShowTheirDepth() {
        String configured = addJmsQueue("orders.in");
        assertThat(management.read(configured, "message-count").asLong()).isZero();

        send("orders.in", "one", "two");

        assertThat(management.read(configured, "message-count").asLong()).isEqualTo(2);
        ModelNode queue = management.execute(PARLEY + "/queue=orders.in", "read-resource", EVERYTHING);
        assertThat(queue.get("depth").asLong()).isEqualTo(2);
        assertThat(queue.get("qualified-name").asString()).isEqualTo("[dbo].[orders.in]");
        assertThat(run("purge", Map.of("queue", "orders.in", "dry-run", true))
                        .get("changed")
                        .asLong())
                .isEqualTo(2);
        assertThat(server.directory().resolve("configuration/standalone-full.xml"))
                .content()
                .contains("orders.in")
                .doesNotContain("PaymentQueue", "message-count");
    }

    @Test
    void queuesWhoseNamesLookAlikeStayApart() {
        ModelNode queues = run("read-resource", EVERYTHING).get("queue");

        assertThat(queues.get("sales.Orders", "qualified-name").asString()).isEqualTo("[sales].[Orders]");
        assertThat(queues.get("\"dbo\".\"sales.Orders\"", "qualified-name").asString())
                .isEqualTo("[dbo].[sales.Orders]");
        assertThatThrownBy(() -> management.read(PARLEY + "/queue=Missing", "depth"))
                .hasMessageContaining("not found");
    }

    @Test
    void aDisabledQueueIsDiagnosedShowsInTheHealthAndIsEnabled() {
        assertThat(run("diagnose", Map.of()).asList()).anySatisfy(finding -> {
            assertThat(finding.get("kind").asString()).isEqualTo("QUEUE_DISABLED");
            assertThat(finding.get("remedy").asString()).contains("Stopped");
        });
        assertThat(management.read(PARLEY, "health").asString()).isEqualTo("DEGRADED");
        assertThat(management.read(PARLEY, "health-reasons").asString()).contains("[dbo].[Stopped] is disabled");
        assertThat(Http.body(server.managementHttp().get("/health/ready")))
                .contains("\"parley\"", "[dbo].[Stopped] is disabled");

        run("enable-queue", Map.of("queue", "Stopped"));

        assertThat(management.read(PARLEY, "health").asString()).isEqualTo("UP");
    }

    @Test
    void aDeadLetterIsReplayedInTheUsersName() {
        fail("Payment", "first-card");
        ModelNode failure = run("failures", Map.of()).get("rows").get(0);
        assertThat(failure.get("dead-letters").asLong()).isEqualTo(1);
        assertThat(failure.get("cause").asString()).contains("Cannot handle first-card");

        ModelNode outcome = run("replay", Map.of("queue", "DLQ", "cause", failure.get("cause-id")));

        assertThat(outcome.get("changed").asLong()).isEqualTo(1);
        awaitHandled("first-card");
        assertLogged("replayed the failed messages", 1);
    }

    @Test
    void aParkedGroupIsRetried() {
        fail("Shipping", "parcel");
        assertThat(management.read(PARLEY + "/queue=ShippingQueue", "depth").asLong())
                .isEqualTo(1);

        run("retry-parked", Map.of());

        awaitHandled("parcel");
        assertLogged("retried the parked groups", 1);
    }

    @Test
    void aPurgeDestroysOnlyWhatWasCountedAndConfirmed() {
        String queue = addJmsQueue("Old");
        send("Old", "one", "two", "three");
        assertThatThrownBy(() -> run("purge", Map.of("queue", "Old")))
                .hasMessageContaining("would destroy 3 messages of Old");
        assertThatThrownBy(() -> run("purge", Map.of("queue", "Old", "yes", true, "were", "region = 'north'")))
                .hasMessageContaining("has no parameter 'were'");
        ModelNode confirmation =
                run("purge", Map.of("queue", "Old", "dry-run", true)).get("confirmation");
        send("Old", "later");
        assertThat(management.read(queue, "message-count").asLong()).isEqualTo(4);

        run("purge", Map.of("queue", "Old", "confirmation", confirmation));

        assertThat(management.read(queue, "message-count").asLong()).isEqualTo(1);
        assertLogged("purged [dbo].[Old]", 3);
        assertThat(run("purge", Map.of("queue", "Old", "yes", true))
                        .get("changed")
                        .asLong())
                .isEqualTo(1);
    }

    @Test
    void theOtherRepairsPassTheirParametersOn() {
        addJmsQueue("Source");
        String target = addJmsQueue("Target");
        send("Source", "one");
        send("Target", "two");
        run("move", Map.of("queue", "Source", "to", "Target", "newer-than-seconds", 3600));
        assertThat(management.read(target, "message-count").asLong()).isEqualTo(2);

        fail("Payment", "discarded-card");
        assertThatThrownBy(() -> run("discard", Map.of("queue", "DLQ"))).hasMessageContaining("Nothing is destroyed");
        run("discard", Map.of("queue", "DLQ", "yes", true));
        assertThat(run("failures", Map.of("all", true)).get("rows").asList()).isEmpty();

        assertThat(run("end-dialogs", Map.of("state", "ERROR", "discard-messages", true))
                        .get("ended")
                        .asLong())
                .isZero();
        String id = new UUID(1, 1).toString();
        Map<String, Map<String, ?>> onWhatIsMissing = Map.of(
                "skip", Map.of("group", id, "message", id),
                "end-parked", Map.of("group", id, "message", id, "code", 7, "description", "Given up"),
                "unlock", Map.of("group", id),
                "force-branch", Map.of("branch", id, "outcome", "ROLLBACK"));
        onWhatIsMissing.forEach((repair, parameters) ->
                assertThatThrownBy(() -> run(repair, parameters)).hasMessageContaining(id));
        assertThatThrownBy(() -> run("discard-skipped", Map.of("id", id)))
                .hasMessageContaining("no such skipped message");
        assertThat(server.log()).doesNotContain("no such skipped message");
    }

    @Test
    void aBatchSeesWhatItsRepairHasChanged() {
        addJmsQueue("Batched");
        send("Batched", "one");
        ModelNode depth = Management.request(PARLEY + "/queue=Batched", "read-attribute", Map.of("name", "depth"));
        ModelNode purge = Management.request(PARLEY, "purge", Map.of("queue", "Batched", "yes", true));

        ModelNode steps = management.execute(
                "/",
                "composite",
                Map.of("steps", new ModelNode().add(depth).add(purge).add(depth)));

        assertThat(steps.get("step-1", "result").asLong()).isEqualTo(1);
        assertThat(steps.get("step-3", "result").asLong()).isZero();
    }

    @Test
    void aRefusalHasParleysOwnText() {
        assertThatThrownBy(() -> run("purge", Map.of("queue", "Missing"))).hasMessageContaining("[dbo].[Missing]");
        assertThatThrownBy(() -> run("retry", Map.of("group", "7")))
                .hasMessageContaining("Give an id of 32 hexadecimal digits");
        assertThatThrownBy(() -> run("forget-branch", Map.of("branch", "7")))
                .hasMessageContaining("There is no such forced branch");
    }

    @Test
    void onlyARoleThatMayRepairSeesABody() {
        ModelNode id = fail("Payment", "secret-card").get("id");

        for (String role : List.of("Monitor", "Deployer", "Auditor")) {
            for (String view : List.of("diagnose", "failures", "failed-messages", "repair-log", "branches")) {
                assertThat(runAs(role, view, Map.of()).asString()).doesNotContain("secret-card");
            }
            assertThatThrownBy(() -> runAs(role, "read-body", Map.of("id", id))).hasMessageContaining("WFLYCTL0313");
            assertThatThrownBy(() -> runAs(role, "replay", Map.of("queue", "DLQ")))
                    .hasMessageContaining("WFLYCTL0313");
        }
        assertThat(runAs("Monitor", "read-resource", EVERYTHING)
                        .get("queue", "DLQ", "depth")
                        .asLong())
                .isEqualTo(1);
        assertThat(runAs("Operator", "failures", Map.of()).asString()).contains("secret-card");
        runAs("Operator", "replay", Map.of("queue", "DLQ"));
        awaitHandled("secret-card");
    }

    @Test
    void everythingIsDescribed() {
        ModelNode description = run("read-resource-description", Map.of("recursive", true, "operations", true));

        assertThat(description.get("operations", "diagnose", "read-only").asBoolean())
                .isTrue();
        assertThat(description.get("operations", "purge", "read-only").asBoolean())
                .isFalse();
        assertThat(description.get("operations", "purge", "runtime-only").asBoolean())
                .isTrue();
        assertThat(run("read-feature-description", Map.of("recursive", true)).asString())
                .contains("subsystem.parley.jms-queue")
                .doesNotContain("subsystem.parley.queue", "message-count", "health-reasons");
    }

    @Test
    void theExamplesOfTheManualRun() throws IOException {
        String id = fail("Payment", "corrected-card").get("id").asString();
        fail("Payment", "replayed-card");
        fail("Shipping", "retried-parcel");
        Path body = server.directory().resolve("body.txt");
        String page = Files.readString(Build.checkout().resolve("docs/operations/management-model.md"));
        String examples =
                EXAMPLE.matcher(page).results().map(block -> block.group(1)).collect(joining());

        server.cli("set ID=%s\nset FILE=%s\n%s".formatted(id, body, examples));

        assertThat(body).hasContent("corrected-card");
        awaitHandled("corrected-card", "replayed-card", "retried-parcel");
    }

    @Test
    void aTraceCrossesASendAndADeliveryAndTheMetersReachMicrometer() {
        send("Payment", "traced-card");

        eventually()
                .untilAsserted(() -> assertThat(collector.spans())
                        .anySatisfy(span -> assertThat(collector.tree(span.trace()))
                                .map(String::strip)
                                .containsExactly("send Payment", "process Payment")));
        eventually()
                .untilAsserted(() -> assertThat(
                                collector.meter("parley.queue.arrivals", "queue", "[dbo].[PaymentQueue]"))
                        .hasValueSatisfying(arrivals -> assertThat(arrivals).isPositive()));
    }

    /** This and the later tests change the server for good. */
    @Test
    @Order(Order.DEFAULT + 1)
    void theOperationsNeedNoUserOfTheBroker() {
        management.undeploy("checkout.war");
        management.write(PARLEY, "require-user", true);
        reload("NORMAL");

        run("diagnose", Map.of());
        run("enable-queue", Map.of("queue", "ShippingQueue"));

        assertLogged("enabled queue [dbo].[ShippingQueue]", 1);
        assertThat(management.read(PARLEY + "/queue=ShippingQueue", "depth").asLong())
                .isZero();
    }

    @Test
    @Order(Order.DEFAULT + 2)
    void aStoreThatHangsOrIsDownHoldsUpNeitherAReadNorAChange() throws IOException, SQLException {
        try (PostgresServer postgres = new PostgresServer()) {
            management.write(PARLEY, "store", postgres.url());
            management.write(PARLEY, "user", PostgresServer.USER);
            reload("NORMAL");
            assertThat(management.read(PARLEY, "health").asString()).isEqualTo("UP");

            CompletableFuture<ModelNode> repair;
            try (Connection holder = postgres.connect();
                    Statement statement = holder.createStatement()) {
                holder.setAutoCommit(false);
                statement.execute("LOCK TABLE " + postgres.query(ALL_TABLES).get(0));
                repair = CompletableFuture.supplyAsync(() -> run("retry-parked", Map.of()));
                eventually()
                        .until(() -> management
                                .execute(
                                        "/core-service=management/service=management-operations",
                                        "read-resource",
                                        EVERYTHING)
                                .asString()
                                .contains("retry-parked"));

                addJmsQueue("AddedMeanwhile");

                assertThat(repair).isNotDone();
                assertDown("has not answered within 3 seconds");
            }
            assertThat(repair).succeedsWithin(WildFly.PATIENCE);
            eventually().until(() -> management.read(PARLEY, "health").asString(), "UP"::equals);

            // The broker closes while its database is up, since its pool would first wait for that.
            management.write(PARLEY, "store", "jdbc:postgresql://127.0.0.1:%d/parley".formatted(unusedPort()));
            reload("NORMAL");
        }
        assertDown("cannot reach PostgreSQL");
    }

    @Test
    @Order(Order.DEFAULT + 3)
    void theModelCanBeReadInAdminOnlyMode() {
        reload("ADMIN_ONLY");

        assertDown("is not deployed");
        assertThatThrownBy(() -> run("diagnose", Map.of())).hasMessageContaining("is not deployed");
    }

    @Test
    @Order(Order.DEFAULT + 4)
    void aThousandQueuesAreReadAtOnce() {
        management.execute(PARLEY, "undefine-attribute", Map.of("name", "store"));
        management.execute(PARLEY, "undefine-attribute", Map.of("name", "user"));
        management.write(PARLEY, "require-user", false);
        reload("NORMAL");
        management.deploy(checkoutWith(DEFINITIONS
                + IntStream.range(0, 1000)
                        .mapToObj("CREATE QUEUE Many%d;\n"::formatted)
                        .collect(joining())));

        ModelNode queues = run("read-resource", EVERYTHING).get("queue");

        assertThat(IntStream.range(0, 1000)).allMatch(number -> queues.hasDefined("Many" + number, "depth"));
    }

    private static void assertDown(String reason) {
        ModelNode subsystem = run("read-resource", EVERYTHING);
        assertThat(subsystem.get("health").asString()).isEqualTo("DOWN");
        assertThat(subsystem.get("health-reasons").asString()).contains(reason);
        assertThat(subsystem.get("jms-queue", "DLQ").keys()).contains("message-count");
        assertThat(subsystem.hasDefined("jms-queue", "DLQ", "message-count")).isFalse();
    }

    private static int unusedPort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private static WebArchive checkoutWith(String definitions) {
        return ShrinkWrap.create(WebArchive.class, "checkout.war")
                .addPackage(CheckoutServlet.class.getPackage())
                .addAsResource(new StringAsset(definitions), "META-INF/parley.sql");
    }

    private static void reload(String mode) {
        try {
            management.execute("/", "reload", Map.of("admin-only", mode.equals("ADMIN_ONLY")));
        } catch (UncheckedIOException e) {
            // A reload can close the connection before its answer has left.
            assertThat(e).hasRootCauseInstanceOf(CancellationException.class);
        }
        eventually()
                .ignoreExceptions()
                .until(() -> management.read("/", "running-mode").asString().equals(mode)
                        && management.read("/", "server-state").asString().equals("running"));
    }

    private static String addJmsQueue(String name) {
        String address = PARLEY + "/jms-queue=" + name;
        management.execute(address, "add", Map.of("entries", new ModelNode().add("java:/jms/queue/" + name)));
        return address;
    }

    private static ModelNode run(String operation, Map<String, ?> parameters) {
        return management.execute(PARLEY, operation, parameters);
    }

    private static ModelNode runAs(String role, String operation, Map<String, ?> parameters) {
        ModelNode request = Management.request(PARLEY, operation, parameters);
        request.get("operation-headers", "roles").add(role);
        return management.execute(request);
    }

    private static String checkout(String query) {
        return Http.body(server.http().get("/checkout/?" + query));
    }

    private static void send(String queue, String... texts) {
        for (String text : texts) {
            checkout("to=" + queue + "&text=" + text);
        }
    }

    /** Has a bean fail on a message, mends the bean, and returns the row of {@code failed-messages}. */
    private static ModelNode fail(String service, String text) {
        checkout("broken=true");
        send(service, text);
        List<ModelNode> failed = eventually()
                .until(
                        () -> run("failed-messages", Map.of()).get("rows").asList().stream()
                                .filter(row -> row.get("root-cause").asString().contains(text))
                                .toList(),
                        rows -> !rows.isEmpty());
        checkout("broken=false");
        return failed.get(0);
    }

    private static void awaitHandled(String... texts) {
        eventually().untilAsserted(() -> assertThat(checkout("").lines()).containsOnlyOnce(texts));
    }

    private static void assertLogged(String act, long count) {
        assertThat(run("repair-log", Map.of()).get("rows").asList()).anySatisfy(row -> {
            assertThat(row.get("act").asString()).contains(act);
            assertThat(row.get("count").asLong()).isEqualTo(count);
            assertThat(row.get("operator").asString()).isEqualTo("user $local in WildFly's management");
        });
    }

    private static ConditionFactory eventually() {
        return await().atMost(WildFly.PATIENCE);
    }
}
