package dev.parley.adapter.broker;

import dev.parley.adapter.server.KnownServer;
import dev.parley.adapter.server.ServerTransactions;
import dev.parley.adapter.wildfly.DetachedWork;
import jakarta.resource.spi.work.WorkException;
import jakarta.resource.spi.work.WorkManager;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/** Runs a broker's tasks on the work manager of an adapter that is still running. Thread-safe. */
final class WorkManagerExecutor implements Executor {

    /** One entry per adapter, and never empty. */
    private final List<WorkManager> workManagers = new ArrayList<>();

    /**
     * Quarkus runs a task in the transaction of the thread that scheduled it, so two readers would abort each other. The
     * known servers do not, and are spared a suspension in the middle of a commit.
     */
    private final boolean mayPassTransactionsOn = KnownServer.find().isEmpty();

    /** Open Liberty shows its JSON binding only to the class loader with which it has started the adapter. */
    private final ClassLoader contextLoader = KnownServer.LIBERTY.isThisServer()
            ? Thread.currentThread().getContextClassLoader()
            : WorkManagerExecutor.class.getClassLoader();

    WorkManagerExecutor(WorkManager first) {
        workManagers.add(first);
    }

    @Override
    public void execute(Runnable task) {
        if (mayPassTransactionsOn) {
            ServerTransactions.outsideTransaction(() -> {
                schedule(task);
                return null;
            });
        } else {
            schedule(task);
        }
    }

    private void schedule(Runnable task) {
        try {
            DetachedWork.schedule(task, contextLoader, current());
        } catch (WorkException e) {
            throw new RejectedExecutionException("The server's work manager refused a task.", e);
        }
    }

    synchronized void add(WorkManager workManager) {
        workManagers.add(workManager);
    }

    synchronized boolean removeUnlessLast(WorkManager workManager) {
        return workManagers.size() > 1 && workManagers.remove(workManager);
    }

    private synchronized WorkManager current() {
        return workManagers.get(0);
    }
}
