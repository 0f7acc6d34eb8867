package dev.parley.it.adapter;

import static dev.parley.it.adapter.WorkSite.patiently;
import static dev.parley.it.adapter.work.CrashPoint.BOTH_PREPARED;
import static dev.parley.it.adapter.work.CrashPoint.BROKER_COMMITTED;
import static dev.parley.it.adapter.work.CrashPoint.DATABASE_COMMITTED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.it.adapter.work.CrashPoint;
import dev.parley.it.adapter.work.CrashResource;
import dev.parley.it.adapter.work.CrashingListener;
import dev.parley.it.adapter.work.ForwardingResource;
import dev.parley.it.adapter.work.Tripwire;
import dev.parley.it.server.Management;
import dev.parley.it.server.WildFly;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jboss.dmr.ModelNode;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Each test halts the JVM with one transaction at every crash point, and follows all three through recovery. */
class CrashIT {
    private static final String RECOVERY_DELAY = "RecoveryEnvironmentBean.periodicRecoveryInitilizationOffset";
    private static final String LOG_STORE = "/subsystem=transactions/log-store=log-store";

    private static WorkSite site;
    private static WildFly server;

    @BeforeAll
    static void startServers() {
        server = new WildFly("crash")
                .configuration("standalone.xml")
                .fastRecovery()
                .property("parley.lockTimeout", 300);
        site = new WorkSite(server);
        site.start();
        server.management().makeParleyTheDefaultAdapter();
    }

    @AfterAll
    static void stopServers() {
        site.close();
    }

    @Test
    void aSentMessageAndItsRowAgreeAfterACrash() {
        // With no listener deployed, it is the connection factory's recovery that is at work.
        site.deploy(CrashResource.class, Tripwire.class, ForwardingResource.class, CrashPoint.class);

        crash(point -> "crash/send/" + point);

        assertInDoubt("out-");
        assertThat(site.call("drain/Inbox")).isEqualTo("BROKER_COMMITTED");

        recover("out-");

        assertThat(site.call("drain/Inbox")).isEqualTo("DATABASE_COMMITTED");
        assertThat(rows("out-")).containsExactly(0, 1, 1);
    }

    @Test
    void aDeliveryItsReplyAndItsRowHappenOnceDespiteACrash() {
        site.deploy(
                CrashResource.class,
                Tripwire.class,
                ForwardingResource.class,
                CrashPoint.class,
                CrashingListener.class);

        crash(point -> "send/Work/" + point + "/1/1");

        assertInDoubt("in-");
        assertThat(site.call("drain/ClientQueue")).isEqualTo("BROKER_COMMITTED");

        recover("in-");

        patiently().until(() -> site.rows("in-" + BOTH_PREPARED) > 0 && !isLocked("in-" + BOTH_PREPARED));
        assertThat(site.call("drain/ClientQueue").split(" ", -1))
                .containsExactlyInAnyOrder("BOTH_PREPARED", "DATABASE_COMMITTED");
        assertThat(site.call("drain/WorkQueue")).isEmpty();
        assertThat(rows("in-")).containsExactly(1, 1, 1);
    }

    /** Leaves the server running again, with recovery held off. */
    private static void crash(Function<CrashPoint, String> request) {
        site.call("crash/arm?database=" + site.postgres.url());
        for (CrashPoint point : CrashPoint.values()) {
            // The server may well die before it answers, so the result is not read.
            new Thread(new FutureTask<>(() -> site.call(request.apply(point)))).start();
        }
        assertThat(server.awaitExit()).isEqualTo(Tripwire.EXIT_CODE);
        server.property(RECOVERY_DELAY, 3600).start();
    }

    private static void assertInDoubt(String direction) {
        assertThat(site.postgres.query("SELECT gid FROM pg_prepared_xacts")).hasSize(2);
        assertThat(rows(direction)).containsExactly(0, 0, 1);
        assertThat(loggedTransactions()).hasSize(2);
        assertThat(isLocked(direction + BOTH_PREPARED)).isTrue();
        assertThat(isLocked(direction + BROKER_COMMITTED)).isFalse();
        assertThat(isLocked(direction + DATABASE_COMMITTED)).isTrue();
    }

    private static void recover(String direction) {
        server.kill();
        server.withoutProperty(RECOVERY_DELAY).start();
        patiently().untilAsserted(() -> {
            assertThat(site.postgres.query("SELECT gid FROM pg_prepared_xacts")).isEmpty();
            assertThat(CrashPoint.values()).noneMatch(point -> isLocked(direction + point));
            assertThat(loggedTransactions()).isEmpty();
        });
    }

    /** How many rows there are for each crash point, in order. */
    private static List<Integer> rows(String direction) {
        return Stream.of(CrashPoint.values())
                .map(point -> site.rows(direction + point))
                .toList();
    }

    private static boolean isLocked(String run) {
        Matcher handle = Pattern.compile(run + " holds ([0-9a-f-]{36})").matcher(server.log());
        assertThat(handle.find()).as("the log names the dialog of %s", run).isTrue();
        return Boolean.parseBoolean(site.call("crash/locked/" + handle.group(1)));
    }

    private static List<ModelNode> loggedTransactions() {
        Management management = server.management();
        management.execute(LOG_STORE, "probe", Map.of());
        return management
                .execute(LOG_STORE, "read-children-names", Map.of("child-type", "transactions"))
                .asList();
    }
}
