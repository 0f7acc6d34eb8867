package dev.parley.runtime.shared;

import dev.parley.engine.poison.RollbackCause;
import dev.parley.engine.provider.SharedDatasource;
import dev.parley.engine.transaction.Transaction;
import dev.parley.engine.transaction.Transactions;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.SystemException;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives each JTA transaction its one broker transaction, which listeners and sessions alike work in. Thread-safe. */
public final class SharedTransactions implements Supplier<@Nullable Transaction> {

    private static final RollbackCause ROLLED_BACK = RollbackCause.of(
            "The transaction was rolled back: it was marked for rollback, it timed out, or its commit failed.");

    private final Transactions transactions;
    private final SharedDatasource datasource;
    private final ContainerServices container;
    private final TransactionSynchronizationRegistry registry;
    private final Executor threads;
    private final AtomicCommit atomicCommit;

    public SharedTransactions(
            Transactions transactions, SharedDatasource datasource, ContainerServices container, Executor threads) {
        this.transactions = transactions;
        this.datasource = datasource;
        this.container = container;
        this.threads = threads;
        registry = container.registry();
        atomicCommit = new AtomicCommit(datasource.name(), container.resources(), datasource::requireOwnNodeId);
    }

    /** The broker's part in the thread's JTA transaction; null if the thread has none. */
    @Override
    public @Nullable Transaction get() {
        int status = registry.getTransactionStatus();
        if (status == Status.STATUS_NO_TRANSACTION) {
            return null;
        }
        try {
            if ((status == Status.STATUS_ACTIVE || status == Status.STATUS_MARKED_ROLLBACK)
                    && registry.getResource(this) instanceof Transaction joined) {
                return joined;
            }
            if (status == Status.STATUS_ACTIVE) {
                return join(container.manager().getTransaction());
            }
        } catch (IllegalStateException e) {
            throw ContainerServices.inactive(e);
        } catch (SystemException e) {
            throw ContainerServices.failed(e);
        }
        throw ContainerServices.inactive(null);
    }

    private Transaction join(jakarta.transaction.Transaction jta) {
        Transaction joined = transactions.join(datasource.join(new JtaTransaction(container, jta)));
        try {
            registry.registerInterposedSynchronization(new Completion(joined, jta));
            registry.putResource(this, joined);
            return joined;
        } catch (RuntimeException e) {
            joined.rolledBack(ROLLED_BACK, Runnable::run);
            throw e;
        }
    }

    private void later(Runnable task) {
        try {
            threads.execute(task);
        } catch (RejectedExecutionException e) {
            task.run();
        }
    }

    private final class Completion implements Synchronization {

        private final Transaction joined;
        private final jakarta.transaction.Transaction jta;

        Completion(Transaction joined, jakarta.transaction.Transaction jta) {
            this.joined = joined;
            this.jta = jta;
        }

        @Override
        public void beforeCompletion() {
            joined.flush();
            // A synchronization that is registered this late runs after JPA's flush, which may enlist another
            // datasource.
            registry.registerInterposedSynchronization(atomicCommit.checking(jta));
        }

        @Override
        public void afterCompletion(int status) {
            if (status == Status.STATUS_COMMITTED) {
                joined.committed();
            } else {
                joined.rolledBack(ROLLED_BACK, SharedTransactions.this::later);
            }
        }
    }
}
