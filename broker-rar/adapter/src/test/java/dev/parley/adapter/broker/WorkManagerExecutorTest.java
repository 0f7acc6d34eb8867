package dev.parley.adapter.broker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.adapter.server.FakeServer;
import jakarta.resource.spi.work.WorkManager;
import jakarta.transaction.Transaction;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("It sets JNDI up")
class WorkManagerExecutorTest {
    private final Transaction own = FakeServer.transaction();
    private final AtomicReference<Transaction> current = new AtomicReference<>(own);
    private final AtomicReference<Transaction> passedOn = new AtomicReference<>(FakeServer.transaction());
    private final FakeServer server =
            new FakeServer().bind("java:comp/TransactionManager", FakeServer.transactionManager(current));

    /** Like that of Quarkus, it takes the transaction of the thread that schedules. */
    private final WorkManager workManager =
            FakeServer.fake(WorkManager.class, (proxy, method, arguments) -> passedOn.getAndSet(current.get()));

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void aTaskDoesNotInheritTheTransactionOfTheThreadThatSchedulesIt() {
        new WorkManagerExecutor(workManager).execute(() -> {});

        assertThat(passedOn.get()).isNull();
        assertThat(current.get()).isSameAs(own);
    }

    @Test
    void aKnownServerKeepsItsTransactionOnTheThread() {
        server.property("server.output.dir", "target");

        new WorkManagerExecutor(workManager).execute(() -> {});

        assertThat(passedOn.get()).isSameAs(own);
    }

    @Test
    void inOpenLibertyATaskHasTheClassLoaderOfTheAdaptersStart() {
        server.property("server.output.dir", "target");
        ClassLoader given = new ClassLoader() {};
        ClassLoader usual = Thread.currentThread().getContextClassLoader();
        Thread.currentThread().setContextClassLoader(given);
        Executor threads = new WorkManagerExecutor(FakeServer.workManager(WorkManager.class));
        Thread.currentThread().setContextClassLoader(usual);

        assertThat(CompletableFuture.supplyAsync(() -> Thread.currentThread().getContextClassLoader(), threads)
                        .join())
                .isSameAs(given);
    }
}
