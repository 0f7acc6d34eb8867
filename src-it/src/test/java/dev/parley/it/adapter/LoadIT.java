package dev.parley.it.adapter;

import static dev.parley.it.adapter.WorkServer.patiently;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.it.adapter.work.FailingListener;
import dev.parley.it.adapter.work.Rows;
import dev.parley.it.adapter.work.Worker;
import dev.parley.it.server.Build;
import dev.parley.it.server.Management;
import dev.parley.it.server.WildFly;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An application with a database, on a server that is kept busy and disturbed. */
class LoadIT {
    private static final int DIALOGS = 48;
    private static final int MESSAGES = 25;

    private static WorkServer site;
    private static WildFly server;
    private static Management management;

    @BeforeAll
    static void startServers() throws IOException {
        server = new WildFly("load").property("parley.outbox", Rows.DATASOURCE);
        management = server.management();
        site = new WorkServer(server);
        site.postgres.execute(outboxDdl());
        site.start();
        deployApplication();
    }

    @AfterAll
    static void stopServers() {
        site.close();
    }

    @Test
    void sendsAndReceivesCommitAndRollBackWithTheDatabase() {
        site.call("send-with-row/kept/true");
        site.call("send-with-row/dropped/false");

        assertThat(site.call("receive-with-row/returned/false")).isEqualTo("kept");
        assertThat(site.call("receive-with-row/taken/true")).isEqualTo("kept");
        assertThat(site.call("drain/Inbox")).isEmpty();
        assertThat(Stream.of("kept", "dropped", "returned", "taken").map(site::rows))
                .containsExactly(1, 0, 0, 1);
    }

    @Test
    void anOutboxIsDrainedThroughAnXaDatasourceOfTheServer() {
        site.postgres.execute(
                "INSERT INTO parley_outbox (to_service, group_key, body) VALUES ('Inbox', 'k', 'one'), ('Inbox', 'k', 'two')");

        patiently()
                .until(() -> site.postgres.query("SELECT id FROM parley_outbox").isEmpty());

        assertThat(site.call("drain/Inbox")).isEqualTo("one two");
    }

    @Test
    void aDeliveryAndAnInjectedSessionAreOneBranchThatCommitsInOnePhase() throws IOException {
        management.deliver("work.war", "Worker", false);
        site.call("send/Work/echo/1/1");
        Path log = server.directory().resolve("log/server.log");
        int before = Files.readString(log).length();
        String logger = "/subsystem=logging/logger=com.arjuna.ats.jta";
        management.execute(logger, "add", Map.of("level", "TRACE"));

        management.deliver("work.war", "Worker", true);
        patiently().until(() -> site.call("drain/ClientQueue").equals("echo"));

        management.execute(logger, "remove", Map.of());
        assertThat(Files.readString(log).substring(before))
                .contains("XAResourceRecord.topLevelOnePhaseCommit")
                .doesNotContain("XAResourceRecord.topLevelPrepare");
    }

    @Test
    void eightReadersWithRandomRollbacksKeepOrderAndNeverShareAGroup() {
        send("rollbacks");

        assertEachOnceAndInOrder("rollbacks");
        assertThat(attempts("rollbacks")).containsExactly("1", "2");
        assertThat(site.call("readers")).isEqualTo("8 at once, 0 shared");
    }

    @Test
    void aPoisonMessageDisablesItsQueueAndTheLogSaysHowToResume() throws Exception {
        site.deploy(Worker.class, FailingListener.class);
        site.call("send/Poison/bad/1/1");

        patiently().until(() -> server.log().contains("PoisonQueue] is now disabled"));

        assertThat(server.log().lines().filter(line -> line.contains("is now disabled")))
                .singleElement()
                .asString()
                .contains("ERROR", "message 0 ('DEFAULT') of dialog ", "5 times", "WITH STATUS = ON");
        assertThat(server.log()).contains("The last failure: java.lang.IllegalArgumentException: Cannot handle this");

        deployApplication();
        assertThatThrownBy(() -> site.call("drain/PoisonQueue"), "the unchanged script leaves the queue off")
                .hasMessageContaining("disabled");
        Matcher remedy = Pattern.compile("resume the queue with: (.*)").matcher(server.log());
        assertThat(remedy.find()).isTrue();
        ProcessBuilder shell = new ProcessBuilder("sh", "-c", remedy.group(1))
                .directory(Build.commandLine().getParent().toFile())
                .redirectErrorStream(true);
        shell.environment().merge("PATH", System.getProperty("java.home") + "/bin", (path, java) -> java + ":" + path);
        Process command = shell.start();
        String said = new String(command.getInputStream().readAllBytes(), UTF_8);
        assertThat(command.waitFor()).as(said).isZero();
        assertThat(site.call("drain/PoisonQueue")).isEqualTo("bad");
    }

    @Test
    @Tag("stress")
    void aDatabaseOutageOfTenSecondsDoesNotDisableTheQueue() {
        site.postgres.stop();
        try {
            site.call("send/Work/outage/4/3");
            await().during(Duration.ofSeconds(10))
                    .atMost(WildFly.PATIENCE)
                    .until(() -> !server.log().contains("WorkQueue] is now disabled"));
        } finally {
            site.postgres.start();
        }

        patiently().until(() -> site.rows("outage") == 12);
        assertThat(attempts("outage")).as("attempts, some of which failed").hasSizeGreaterThan(1);
    }

    @Test
    void suspendingTheServerLosesNothingAndBlamesNoMessage() {
        disturb("suspend", LoadIT::suspend, LoadIT::resume);
    }

    @Test
    void undeployingTheApplicationLosesNothingAndBlamesNoMessage() {
        disturb("undeploy", () -> management.undeploy("work.war"), LoadIT::deployApplication);
    }

    @Test
    @Tag("stress")
    void aListenerThatHangsCannotHoldUpASuspension() {
        site.call("send/Work/hang/1/1");
        patiently().until(() -> server.log().contains(Worker.HANGING));

        suspend();
        resume();

        assertThat(server.log()).contains("is still busy 20 s after it was told to stop");
        patiently().untilAsserted(() -> assertThat(attempts("hang")).containsExactly("1"));
        assertThat(site.rows("hang")).isOne();
    }

    @Test
    void replacingTheAdapterLosesNothingAndBlamesNoMessage() {
        send("replace");
        patiently().until(() -> site.rows("replace") > 0);
        long closedBefore = closings();

        management.deploy(Build.rar());

        assertThat(closings()).isEqualTo(closedBefore + 1);
        assertEachOnceAndInOrder("replace");
        assertThat(attempts("replace")).containsExactly("1");
    }

    @Test
    void removingTheAdapterUnderLoadLeavesNoThreadAndNoLock() {
        assertThat(threads()).contains("dev.parley.runtime");
        disturb(
                "remove",
                () -> {
                    management.undeploy("work.war");
                    management.undeploy("parley.rar");
                    patiently().untilAsserted(() -> assertThat(threads()).doesNotContain("dev.parley", "\"parley-"));
                    assertThat(isStoreLocked()).isFalse();
                },
                () -> {
                    management.deploy(Build.rar());
                    deployApplication();
                });
        assertThat(isStoreLocked()).isTrue();
    }

    private static void disturb(String run, Runnable stop, Runnable start) {
        send(run);
        patiently().pollInterval(Duration.ofMillis(20)).until(() -> site.rows(run) > 0);
        try {
            stop.run();
            assertThat(site.rows(run)).as("messages handled before the stop").isLessThan(DIALOGS * MESSAGES);
        } finally {
            start.run();
        }
        assertEachOnceAndInOrder(run);
        assertThat(attempts(run)).containsExactly("1");
    }

    private static String outboxDdl() throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process ddl = new ProcessBuilder(java, "-jar", Build.commandLine().toString(), "ddl", "--outbox", "postgresql")
                .start();
        return new String(ddl.getInputStream().readAllBytes(), UTF_8);
    }

    private static void suspend() {
        management.execute("/", "suspend", Map.of("suspend-timeout", 60));
        assertThat(management.read("/", "suspend-state").asString()).isEqualTo("SUSPENDED");
    }

    private static void resume() {
        management.execute("/", "resume", Map.of());
    }

    private static void deployApplication() {
        site.deploy(Worker.class);
    }

    private static void send(String run) {
        site.call("send/Work/" + run + "/" + DIALOGS + "/" + MESSAGES);
    }

    private static void assertEachOnceAndInOrder(String run) {
        patiently().until(() -> site.rows(run) >= DIALOGS * MESSAGES);
        String inOrder = IntStream.range(0, MESSAGES).mapToObj(String::valueOf).collect(Collectors.joining(","));
        assertThat(site.postgres.query("SELECT string_agg(position::text, ',' ORDER BY id) FROM work WHERE run = '"
                        + run + "' GROUP BY dialog"))
                .hasSize(DIALOGS)
                .containsOnly(inOrder);
    }

    private static List<String> attempts(String run) {
        return site.postgres.query("SELECT DISTINCT attempt FROM work WHERE run = '" + run + "' ORDER BY 1");
    }

    private static long closings() {
        return server.log()
                .lines()
                .filter(line -> line.matches(".*Parley broker .* is closed.*"))
                .count();
    }

    private static String threads() {
        return management
                .execute(
                        "/core-service=platform-mbean/type=threading",
                        "dump-all-threads",
                        Map.of("locked-monitors", false, "locked-synchronizers", false))
                .toString();
    }

    private static boolean isStoreLocked() {
        Path file = server.directory().resolve("data/parley/parley.lock");
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            return channel.tryLock() == null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
