package dev.parley.broker.disk;

import static dev.parley.broker.disk.Shop.branch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.broker.disk.Strace.Call;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.runtime.Parley;
import dev.parley.sqlite.SqliteStore;
import dev.parley.testing.fixture.NetworkedBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks, from the system calls of a real broker, that each operation syncs before it returns. The traced program
 * prints a line after each return.
 */
@Timeout(120)
@EnabledOnOs(OS.LINUX)
class SqliteSyncTest {

    private static final String STORE = "new/folders/store";
    private static final List<String> CONCURRENT =
            IntStream.range(100, 164).mapToObj(i -> "crowd-" + i).toList();

    private static Path scratch;
    private static Path log;
    private static List<Call> calls;

    public static void main(String[] arguments) throws Exception {
        Path directory = Path.of(arguments[0]);
        SqliteStore crashed = SqliteStore.open(directory.resolve("crashed"));
        say("reopened");
        crashed.close();
        try (NetworkedBroker node = new NetworkedBroker(
                        new StoreLocation.Directory(directory.resolve(STORE)), directory, Duration.ZERO);
                NetworkedBroker bank = new NetworkedBroker(
                        new StoreLocation.Directory(directory.resolve("bank")), directory, Duration.ZERO)) {
            say("created");
            Shop shop = Shop.defined(node);
            say("WorkQueue");
            shop.aboutToSend("local-commit").commit();
            say("local-commit");
            shop.sending("one-phase").commit(branch("one-phase"), true);
            say("one-phase");
            XAResource resource = shop.sending("two-phases");
            resource.prepare(branch("two-phases"));
            say("two-phases");
            resource.commit(branch("two-phases"), false);
            say("second phase");
            shop.calledBy(bank).send("DEFAULT", "from-afar");
            Shop.awaitAcknowledgement(bank);
            say("from-afar");
            sendConcurrently(shop);
        }
    }

    @BeforeAll
    static void trace(@TempDir Path directory) throws Exception {
        scratch = directory.toRealPath();
        log = scratch.resolve(STORE).resolve("parley.db-wal");
        try (Parley running = Parley.open(scratch.resolve("running"))) {
            running.execute("CREATE QUEUE OnlyInTheLog");
            DamagedSqliteTest.copyAsACrashLeavesIt(scratch.resolve("running"), scratch.resolve("crashed"));
        }
        // Slow syncs make transactions queue up for the next one.
        String options =
                "--seccomp-bpf -y -s 4096 -e trace=pwrite64,write,fsync,fdatasync,/^(rename|mkdir) -e inject=fsync,fdatasync:delay_enter=5ms";
        Strace.Ending ending = Strace.java(scratch, List.of(options.split(" ")), SqliteSyncTest.class);
        assertThat(ending.status()).as(ending.output()).isZero();
        calls = Strace.calls(scratch);
    }

    @ParameterizedTest
    @ValueSource(strings = {"WorkQueue", "local-commit", "one-phase", "two-phases", "from-afar"})
    void definitionsCommitsPreparesAndAcknowledgementsAreSyncedFirst(String text) {
        assertThat(syncOf(text, 0).returned()).isLessThan(said(text));
    }

    @Test
    void theSecondPhaseIsSyncedBeforeItReturns() {
        assertThat(syncOf("two-phases", said("two-phases")).returned()).isLessThan(said("second phase"));
    }

    @Test
    void transactionsThatShareASyncAllWaitForIt() {
        assertThat(CONCURRENT)
                .allSatisfy(text -> assertThat(syncOf(text, 0).returned()).isLessThan(said(text)));
        assertThat(CONCURRENT.stream().map(text -> syncOf(text, 0)).distinct()).hasSizeLessThan(CONCURRENT.size());
    }

    @Test
    void theNamesOfANewStoreAreSyncedBeforeItIsUsed() {
        Path store = scratch.resolve(STORE);
        for (Path name = store.resolve("parley.db"); !name.equals(scratch); name = name.getParent()) {
            String quoted = '"' + name.toString() + '"';
            Call made = first(
                    0,
                    "the making of " + name,
                    call -> call.text().matches("(rename|mkdir).*= 0")
                            && call.text().contains(quoted));
            assertThat(sync(name.getParent(), made.returned()).returned()).isLessThan(said("created"));
        }
        Call logged = first(0, "a write to the log", call -> call.writes(log));
        assertThat(sync(store, logged.returned()).returned()).isLessThan(said("WorkQueue"));
    }

    @Test
    void theLogThatACrashLeftIsSyncedBeforeAnythingInItIsBelieved() {
        assertThat(sync(scratch.resolve("crashed/parley.db-wal"), 0).returned()).isLessThan(said("reopened"));
    }

    private static void sendConcurrently(Shop shop) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(8);
        List<Callable<String>> senders = CONCURRENT.stream()
                .<Callable<String>>map(text -> () -> {
                    if (CONCURRENT.indexOf(text) % 2 == 0) {
                        shop.sending(text).prepare(branch(text));
                    } else {
                        shop.sending(text).commit(branch(text), true);
                    }
                    say(text);
                    return text;
                })
                .toList();
        List<Future<String>> outcomes = threads.invokeAll(senders);
        threads.shutdown();
        for (Future<String> outcome : outcomes) {
            outcome.get();
        }
    }

    private static void say(String what) {
        System.out.println("done: " + what);
    }

    private static int said(String what) {
        return first(
                        0,
                        "the line " + what,
                        call -> call.text().startsWith("write(1<")
                                && call.text().contains("done: " + what))
                .began();
    }

    /** The first sync of the log that began once the text had been written to it. */
    private static Call syncOf(String text, int after) {
        return sync(
                log,
                first(
                                after,
                                "a write of " + text,
                                call -> call.writes(log) && call.text().contains(text))
                        .returned());
    }

    private static Call sync(Path file, int after) {
        return first(after, "a sync of " + file, call -> call.syncs(file));
    }

    private static Call first(int after, String what, Predicate<Call> wanted) {
        return calls.stream()
                .filter(call -> call.began() >= after && wanted.test(call))
                .findFirst()
                .orElseThrow(() -> new AssertionError("The trace lacks " + what));
    }
}
