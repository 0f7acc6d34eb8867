package dev.parley.it.crash;

import static dev.parley.it.crash.CrashServer.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.it.crash.app.Api;
import dev.parley.it.crash.app.CrashInjector;
import dev.parley.it.crash.app.CrashPoint;
import dev.parley.it.crash.app.CrashPoint.Branch;
import dev.parley.it.crash.app.DialogOrders;
import dev.parley.it.crash.app.DialogReplies;
import dev.parley.it.crash.app.JmsOrders;
import dev.parley.it.crash.app.JmsReplies;
import dev.parley.it.crash.app.ObservedResource;
import dev.parley.it.crash.app.Stage;
import dev.parley.it.server.Installation;
import dev.parley.it.server.WildFly;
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
import java.util.function.Function;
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
    private final Map<CrashCase, String> dialogs = new ConcurrentHashMap<>();
    private CrashServer site;
    private List<CrashCase> cases;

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
        site.server.copyIn(CrashServer.application()
                .deleteClasses(DialogOrders.class, DialogReplies.class, JmsOrders.class, JmsReplies.class));
        // The server's own first pass comes before its deployments, so only those that Parley asks for can help.
        site.server.withoutProperty(RECOVERY_DELAY).property("RecoveryEnvironmentBean.periodicRecoveryPeriod", 3600);
        site.start();
        patiently().untilAsserted(site::assertNothingInDoubt);

        site.server.management().deploy(CrashServer.application());
        finish();
    }

    @Test
    void theSubsystemFinishesWhatTheArchiveHasLeftInDoubt() {
        crash(Mode.EMBEDDED, Installation::server);

        assertThat(Installation.run(site.server, "install", "-Dparley.config=own.xml", "-Dparley.beside=true"))
                .contains("The store is the same.");

        restartInDoubt(Mode.EMBEDDED);
        assertThat(site.server.log()).contains("\"parley-subsystem\"");
        finish();
    }

    @ParameterizedTest
    @Tag("stress")
    @MethodSource("dev.parley.it.crash.Mode#chosen")
    void aServerWithStockSettingsRecoversWithinAMinuteOfItsBoot(Mode mode) {
        crash(mode);

        Stream.of(CrashInjector.ENABLED, RECOVERY_DELAY, CrashServer.RECOVERY_BACKOFF, CrashServer.ORPHAN_INTERVAL)
                .forEach(site.server::withoutProperty);
        site.start();
        patiently().atMost(Duration.ofMinutes(1)).untilAsserted(site::assertNothingInDoubt);

        cases.stream().filter(CrashCase::isListener).forEach(each -> send(each, 2, 3));
        finish();
    }

    private void crash(Mode mode) {
        crash(mode, WildFly::new);
    }

    private void crash(Mode mode, Function<String, WildFly> distribution) {
        cases = CrashCase.of(mode);
        site = new CrashServer("crash", mode, distribution);
        site.server.property(RECOVERY_DELAY, 3600).property(CrashInjector.ENABLED, true);
        site.start();
        cases.forEach(each -> send(each, 0));
        site.awaitDeliveries();
        for (CrashCase each : cases) {
            if (each.api() == Api.DIALOG) {
                String initiator = site.dialogOf(each.order(0));
                dialogs.put(each, each.isListener() ? site.call("target?dialog=" + initiator) : initiator);
            }
        }
        // A listener's order is sent to its end. A session that is held never answers.
        cases.stream().filter(CrashCase::isListener).forEach(each -> send(each, CrashInjector.HELD_ORDER));
        cases.stream()
                .filter(each -> !each.isListener())
                .forEach(each -> threads.execute(new FutureTask<>(() -> send(each, CrashInjector.HELD_ORDER), null)));
        patiently().untilAsserted(() -> {
            String log = site.server.log();
            assertThat(cases).allMatch(each -> log.contains(ObservedResource.HELD + each.stream()), "held");
        });
        site.server.kill();
    }

    /** With recovery held off, the groups of prepared branches are locked and all others flow. */
    private void restartInDoubt(Mode mode) {
        site.server.withoutProperty(CrashInjector.ENABLED);
        site.start();
        cases.stream().filter(CrashCase::isListener).forEach(each -> send(each, 2, 3));
        int brokers = count(point -> point.broker() == Branch.PREPARED);
        int databases = count(point -> point.database() == Branch.PREPARED);
        patiently().untilAsserted(() -> {
            assertRows(CrashCase::rowsInDoubt);
            assertThat(site.call("branches")).isEqualTo(String.valueOf(mode.isShared() ? 0 : brokers));
            assertThat(site.preparedInPostgres()).hasSize(databases + (mode == Mode.EMBEDDED ? 0 : brokers));
            assertThat(site.loggedTransactions()).hasSize(count(CrashPoint::isLogged));
        });
        assertLocked(each -> each.point().broker() == Branch.PREPARED);
        assertRows(CrashCase::rowsInDoubt);
    }

    private void finish() {
        site.awaitRest();
        cases.stream().filter(each -> !each.isListener()).forEach(each -> send(each, 2, 3));
        site.awaitDeliveries();
        patiently().untilAsserted(site::assertNothingInDoubt);
        assertRows(CrashCase::rowsInTheEnd);
        assertLocked(each -> false);
    }

    /** The listener for replies can hold the dialog for longer than a send waits. */
    private void send(CrashCase of, int... numbers) {
        for (int number : numbers) {
            patiently().until(() -> site.send(of.order(number)));
        }
    }

    private void assertRows(BiFunction<CrashCase, Stage, List<Integer>> expected) {
        LedgerSnapshot ledger = new LedgerSnapshot(site.postgres);
        List<String> differences = new ArrayList<>();
        for (CrashCase each : cases) {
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

    private void assertLocked(Predicate<CrashCase> expected) {
        inParallel(
                dialogs::containsKey,
                each -> assertThat(site.call("locked?dialog=" + dialogs.get(each)))
                        .as("%s is locked", each.stream())
                        .isEqualTo(String.valueOf(expected.test(each))));
    }

    private void inParallel(Predicate<CrashCase> which, Consumer<CrashCase> action) {
        cases.stream()
                .filter(which)
                .map(each -> CompletableFuture.runAsync(() -> action.accept(each), threads))
                .toList()
                .forEach(CompletableFuture::join);
    }

    private int count(Predicate<CrashPoint> which) {
        return (int) cases.stream().map(CrashCase::point).filter(which).count();
    }
}
