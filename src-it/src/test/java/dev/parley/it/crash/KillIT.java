package dev.parley.it.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.it.crash.app.Api;
import dev.parley.it.crash.app.Order;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Kills a busy server again and again. The next run recovers under load, so some kills hit recovery as well.
 *
 * <p>{@code -Dkills} is the number over all modes. {@code -Dseed} picks the moments, though not what threads do by then.
 */
@Tag("stress")
class KillIT {
    private static final int KILLS = Integer.getInteger("kills", 200);
    private static final long SEED = Long.getLong("seed", 1);
    private static final int KILLS_BETWEEN_CHECKS = 10;
    private static final List<String> STREAMS =
            List.of("DIALOG-1", "DIALOG-2", "DIALOG-3" + Order.BARE, "JMS-1", "JMS-2", "JMS-3" + Order.BARE);

    private final ExecutorService threads = Executors.newCachedThreadPool();

    @AfterEach
    void stopThreads() {
        threads.shutdownNow();
    }

    @ParameterizedTest
    @MethodSource("dev.parley.it.crash.Mode#chosen")
    void everyAcknowledgedOrderIsHandledOnceAndInOrder(Mode mode) {
        int modes = Mode.chosen().size();
        int kills = (KILLS + modes - 1) / modes;
        Random random = new Random(SEED + mode.name().hashCode());
        try (CrashServer site = new CrashServer("kill", mode)) {
            List<OrderSender> customers = STREAMS.stream()
                    .map(stream -> new OrderSender(site, stream))
                    .toList();
            site.server.property("RecoveryEnvironmentBean.periodicRecoveryPeriod", 1);
            shareClasses(site);
            UnfinishedWork unfinished = new UnfinishedWork(site);
            for (int kill = 1; kill <= kills; kill++) {
                killUnderLoad(site, customers, random);
                unfinished.count();
                site.start();
                if (kill % KILLS_BETWEEN_CHECKS == 0 || kill == kills) {
                    site.awaitRest();
                    LedgerSnapshot ledger = new LedgerSnapshot(site.postgres);
                    customers.forEach(customer -> customer.check(ledger));
                    System.out.printf(
                            "%s, seed %d: %d kills, %d orders acknowledged; %s%n",
                            mode, SEED, kill, acknowledged(customers), unfinished);
                }
            }
            unfinished.assertWorkWasInterrupted(mode);
        }
    }

    /** Has a first run write an archive of its classes, from which the others boot sooner. */
    private static void shareClasses(CrashServer site) {
        Path archive = site.server.directory().resolve("classes.jsa");
        site.server.jvmOptions(CrashServer.jvmOptions("-XX:+RecordDynamicDumpInfo", "-Xlog:cds*=off"));
        site.start();
        for (Api api : Api.values()) {
            site.send(new Order(api + "-first", 0));
        }
        site.awaitRest();
        site.server.jcmd("VM.cds", "dynamic_dump", archive.toString());
        site.server.kill();
        site.server.jvmOptions(CrashServer.jvmOptions("-XX:SharedArchiveFile=" + archive));
        site.start();
    }

    private void killUnderLoad(CrashServer site, List<OrderSender> customers, Random random) {
        int target = acknowledged(customers) + 10 + random.nextInt(30);
        long delay = random.nextInt(100_000_000);
        List<CompletableFuture<Void>> load = customers.stream()
                .map(customer -> CompletableFuture.runAsync(customer::sendUntilKilled, threads))
                .toList();
        CrashServer.patiently()
                .pollInterval(Duration.ofMillis(20))
                .until(() -> acknowledged(customers) >= target || load.stream().anyMatch(Future::isDone));
        // So that the kill does not keep step with the acknowledgements.
        LockSupport.parkNanos(delay);
        List<CompletableFuture<Void>> early =
                load.stream().filter(Future::isDone).toList();
        site.server.kill();
        load.forEach(CompletableFuture::join);
        assertThat(early).as("customers who got no answer before the kill").isEmpty();
    }

    private static int acknowledged(List<OrderSender> customers) {
        return customers.stream().mapToInt(OrderSender::acknowledged).sum();
    }
}
