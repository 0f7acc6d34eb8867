package dev.parley.broker.disk;

import static dev.parley.broker.disk.Shop.branch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.parley.admin.MessageInfo;
import dev.parley.broker.disk.FailingDisk.Fault;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.engine.store.BranchId;
import dev.parley.sqlite.SqliteStore;
import dev.parley.testing.fixture.NetworkedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The embedded store, with a fault at each sync of its first start, and on a disk that comes and goes under load. */
@Tag("stress")
@Timeout(1200)
@EnabledOnOs(OS.LINUX)
class DiskStressTest {

    private static final int SENDERS = 4;
    private static final int OUTAGES = 200;
    private static final String COMMITTED_FILE = "committed";

    @ParameterizedTest
    @ValueSource(strings = {"signal=KILL", "error=EIO"})
    void aFirstStartThatFailsAtAnySyncLeavesAStoreThatOpens(String fault, @TempDir Path directory) throws Exception {
        int step = 0;
        boolean injected = true;
        while (injected && step <= 30) {
            Path scratch = Files.createDirectory(directory.resolve("step" + ++step));
            String injection = "inject=fsync:%s:when=%d".formatted(fault, step);
            Strace.Ending ending =
                    Strace.java(scratch, List.of("-e", "trace=fsync", "-e", injection), FirstStart.class);
            injected = ending.status() != 0
                    || Files.readString(scratch.resolve("trace")).contains("INJECTED");

            try (NetworkedBroker node = new NetworkedBroker(
                    new StoreLocation.Directory(scratch.resolve("store")), scratch, Duration.ZERO)) {
                Shop shop = Shop.defined(node);
                shop.aboutToSend("works").commit();
                assertThat(shop.waitingIn("ServerQueue")).containsExactly("works");
            }
        }
        assertThat(step).isBetween(5, 30);
        System.out.printf("%s: %d steps%n", fault, step - 1);
    }

    @ParameterizedTest
    @CsvSource({
        "NO_SPACE,parley.db-wal",
        "WRITE_ERROR,parley.db-wal",
        "SYNC_ERROR,parley.db-wal",
        "NO_SPACE,parley.db",
        "SYNC_ERROR,parley.db"
    })
    void whatWasCommittedComesOnceAndInOrder(Fault fault, String file, @TempDir Path directory) throws Exception {
        Path scratch = directory.toRealPath();
        FailingDisk disk = new FailingDisk(scratch.resolve("store"));

        Strace.Ending ending = Strace.java(scratch, disk.straceOptions(fault, file), Load.class);

        assertThat(ending.status()).as(ending.output()).isZero();
        long faults = Strace.calls(scratch).stream()
                .filter(call -> call.text().contains("INJECTED"))
                .count();
        assertThat(faults).isPositive();
        List<String> committed = Files.readAllLines(scratch.resolve(COMMITTED_FILE));
        try (NetworkedBroker node =
                new NetworkedBroker(new StoreLocation.Directory(disk.directory()), scratch, Duration.ZERO)) {
            Map<UUID, List<String>> replies = node.views().queue("ClientQueue").stream()
                    .collect(Collectors.groupingBy(
                            reply -> reply.endpoint().handle(),
                            Collectors.mapping(MessageInfo::text, Collectors.toList())));
            assertThat(replies.values().stream().map(texts -> String.join(" ", texts)))
                    .containsExactlyInAnyOrderElementsOf(committed);
            assertThat(node.views().branches()).isEmpty();
            System.out.printf(
                    "%s on %s: %d failed calls, %d messages%n",
                    fault,
                    file,
                    faults,
                    replies.values().stream().mapToInt(List::size).sum());
        }
    }

    static final class FirstStart {
        public static void main(String[] arguments) {
            Strace.haltAfter(
                    () -> SqliteStore.open(Path.of(arguments[0], "store")).close());
        }
    }

    /** Senders commit in two phases, so that each knows what it has sent, and a listener echoes it all. */
    static final class Load {

        private final NetworkedBroker node;
        private final AtomicInteger attempts = new AtomicInteger();
        private volatile boolean over;

        private Load(Path scratch) throws IOException {
            node = new NetworkedBroker(new StoreLocation.Directory(scratch.resolve("store")), scratch, Duration.ZERO);
        }

        public static void main(String[] arguments) {
            Strace.haltAfter(() -> new Load(Path.of(arguments[0])).run(Path.of(arguments[0])));
        }

        private void run(Path scratch) throws Exception {
            Shop shop = Shop.defined(node);
            shop.listen(delivery ->
                    delivery.messages().forEach(job -> job.dialog().send("DEFAULT", job.text())));
            ExecutorService threads = Executors.newCachedThreadPool();
            List<Future<String>> senders = new ArrayList<>();
            for (int i = 0; i < SENDERS; i++) {
                String name = "sender" + i;
                UUID dialog = Shop.send(node.session, "Worker", name).handle();
                senders.add(threads.submit(() -> send(name, dialog)));
            }
            FailingDisk disk = new FailingDisk(scratch.resolve("store"));
            Random lengths = new Random(8);
            for (int outage = 0; outage < OUTAGES; outage++) {
                awaitAttempts(lengths.nextInt(100));
                disk.fail();
                awaitAttempts(lengths.nextInt(30));
                disk.repair();
            }
            over = true;
            List<String> committed = new ArrayList<>();
            for (Future<String> sender : senders) {
                committed.add(sender.get());
            }
            await().until(() -> shop.waitingIn("WorkQueue").isEmpty());
            Files.write(scratch.resolve(COMMITTED_FILE), committed);
        }

        private String send(String name, UUID dialog) throws XAException {
            StringBuilder committed = new StringBuilder(name);
            while (!over) {
                String text = name + "-" + attempts.incrementAndGet();
                XAResource resource = node.broker.connect().xaResource();
                Throwable refusal = catchThrowable(() -> node.work(
                                branch(text), session -> session.resume(dialog).send("DEFAULT", text))
                        .prepare(branch(text)));
                if (refusal == null) {
                    commit(resource, branch(text));
                    committed.append(' ').append(text);
                }
            }
            return committed.toString();
        }

        private void commit(XAResource resource, BranchId branch) throws XAException {
            while (true) {
                try {
                    resource.commit(branch, false);
                    return;
                } catch (XAException e) {
                    if (e.errorCode != XAException.XA_RETRY) {
                        throw e;
                    }
                    attempts.incrementAndGet();
                }
            }
        }

        private void awaitAttempts(int more) {
            int goal = attempts.get() + more;
            await().until(() -> attempts.get() >= goal);
        }
    }
}
