package dev.parley.it.crash;

import static dev.parley.it.crash.Site.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.it.crash.app.Api;
import dev.parley.it.crash.app.CrashPoint;
import dev.parley.it.crash.app.CrashPoint.Branch;
import dev.parley.it.crash.app.DialogOrders;
import dev.parley.it.crash.app.DialogReplies;
import dev.parley.it.crash.app.JmsOrders;
import dev.parley.it.crash.app.JmsReplies;
import dev.parley.it.crash.app.Stage;
import dev.parley.it.crash.app.Traps;
import dev.parley.it.crash.app.Tripwire;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each test kills the server once, with a transaction at every crash point, and follows them all through recovery. */
class CrashIT {
    private static final String RECOVERY_DELAY = "RecoveryEnvironmentBean.periodicRecoveryInitilizationOffset";

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Map<Case, String> dialogs = new ConcurrentHashMap<>();
    private Site site;
    private List<Case> cases;

    @AfterEach
    void stopServers() {
        threads.shutdownNow();
        site.close();
    }

    @ParameterizedTest
    @MethodSource("dev.parley.it.crash.Mode#chosen")
    void messagesAndRowsAgreeWhereverTheServerDies(Mode mode) {
        crash(mode);
        restartInDoubt(mode);
        finish();
    }

    @Test
    void aSecondCrashChangesNothingAndRecoveryNeedsNoListener() {
        crash(Mode.EMBEDDED);
        restartInDoubt(Mode.EMBEDDED);

        site.server.kill();
        site.server.copyIn(Site.application()
                .deleteClasses(DialogOrders.class, DialogReplies.class, JmsOrders.class, JmsReplies.class));
        // The server's own first pass comes before its deployments, so only those that Parley asks for can help.
        site.server.withoutProperty(RECOVERY_DELAY).property("RecoveryEnvironmentBean.periodicRecoveryPeriod", 3600);
        site.start();
        patiently().untilAsserted(site::assertNothingInDoubt);

        site.server.management().deploy(Site.application());
        finish();
    }

    @ParameterizedTest
    @Tag("stress")
    @MethodSource("dev.parley.it.crash.Mode#chosen")
    void aServerWithStockSettingsRecoversWithinAMinuteOfItsBoot(Mode mode) {
        crash(mode);

        Stream.of(Traps.SET, RECOVERY_DELAY, Site.RECOVERY_BACKOFF, Site.ORPHAN_INTERVAL)
                .forEach(site.server::withoutProperty);
        site.start();
        patiently().atMost(Duration.ofMinutes(1)).untilAsserted(site::assertNothingInDoubt);

        cases.stream().filter(Case::isListener).forEach(each -> send(each, 2, 3));
        finish();
    }

    private void crash(Mode mode) {
        cases = Case.of(mode);
        site = new Site("crash", mode);
        site.server.property(RECOVERY_DELAY, 3600).property(Traps.SET, true);
        site.start();
        cases.forEach(each -> send(each, 0));
        site.awaitDeliveries();
        for (Case each : cases) {
            if (each.api() == Api.DIALOG) {
                String initiator = site.dialogOf(each.order(0));
                dialogs.put(each, each.isListener() ? site.call("target?dialog=" + initiator) : initiator);
            }
        }
        // A listener's order is sent to its end. A session that is held never answers.
        cases.stream().filter(Case::isListener).forEach(each -> send(each, Traps.VICTIM));
        cases.stream()
                .filter(each -> !each.isListener())
                .forEach(each -> threads.execute(new FutureTask<>(() -> send(each, Traps.VICTIM), null)));
        patiently().untilAsserted(() -> {
            String log = site.server.log();
            assertThat(cases).allMatch(each -> log.contains(Tripwire.HELD + each.stream()), "held");
        });
        site.server.kill();
    }

    /** With recovery held off, the groups of prepared branches are locked and all others flow. */
    private void restartInDoubt(Mode mode) {
        site.server.withoutProperty(Traps.SET);
        site.start();
        cases.stream().filter(Case::isListener).forEach(each -> send(each, 2, 3));
        int brokers = count(point -> point.broker() == Branch.PREPARED);
        int databases = count(point -> point.database() == Branch.PREPARED);
        patiently().untilAsserted(() -> {
            assertRows(Case::rowsInDoubt);
            assertThat(site.call("branches")).isEqualTo(String.valueOf(mode.isShared() ? 0 : brokers));
            assertThat(site.preparedInPostgres()).hasSize(databases + (mode == Mode.EMBEDDED ? 0 : brokers));
            assertThat(site.loggedTransactions()).hasSize(count(CrashPoint::isLogged));
        });
        assertLocked(each -> each.point().broker() == Branch.PREPARED);
        assertRows(Case::rowsInDoubt);
    }

    private void finish() {
        site.awaitRest();
        cases.stream().filter(each -> !each.isListener()).forEach(each -> send(each, 2, 3));
        site.awaitDeliveries();
        patiently().untilAsserted(site::assertNothingInDoubt);
        assertRows(Case::rowsInTheEnd);
        assertLocked(each -> false);
    }

    /** The listener for replies can hold the dialog for longer than a send waits. */
    private void send(Case of, int... numbers) {
        for (int number : numbers) {
            patiently().until(() -> site.send(of.order(number)));
        }
    }

    private void assertRows(BiFunction<Case, Stage, List<Integer>> expected) {
        Ledger ledger = new Ledger(site.postgres);
        List<String> differences = new ArrayList<>();
        for (Case each : cases) {
            for (Stage stage : Stage.values()) {
                List<Integer> rows = ledger.numbers(each.stream(), stage);
                if (!rows.equals(expected.apply(each, stage))) {
                    differences.add(
                            "%s has %s %s, not %s".formatted(each.stream(), stage, rows, expected.apply(each, stage)));
                }
            }
        }
        assertThat(differences).isEmpty();
    }

    private void assertLocked(Predicate<Case> expected) {
        inParallel(
                dialogs::containsKey,
                each -> assertThat(site.call("locked?dialog=" + dialogs.get(each)))
                        .as("%s is locked", each.stream())
                        .isEqualTo(String.valueOf(expected.test(each))));
    }

    private void inParallel(Predicate<Case> which, Consumer<Case> action) {
        cases.stream()
                .filter(which)
                .map(each -> CompletableFuture.runAsync(() -> action.accept(each), threads))
                .toList()
                .forEach(CompletableFuture::join);
    }

    private int count(Predicate<CrashPoint> which) {
        return (int) cases.stream().map(Case::point).filter(which).count();
    }
}
