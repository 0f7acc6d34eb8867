package dev.parley.amqp.limit;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs tasks in order on a limited number of the host's threads, which its listeners need too. Thread-safe. */
public final class Workers implements Executor {
    private static final Logger LOG = LoggerFactory.getLogger(Workers.class);

    /** A thread waits this long for another task, as asking a server for a new one takes longer than most tasks. */
    private static final long LINGER_MILLIS = 100;

    private final Executor threads;
    private final int most;
    private final Deque<Runnable> tasks = new ArrayDeque<>();
    private int running;
    private int idle;

    public Workers(Executor threads, int most) {
        this.threads = threads;
        this.most = most;
    }

    @Override
    public void execute(Runnable task) {
        synchronized (this) {
            tasks.add(task);
            notify();
        }
        startIfNeeded();
    }

    /** Call now and then, since the host may have refused a thread. */
    public void startIfNeeded() {
        synchronized (this) {
            if (tasks.size() <= idle || running == most) {
                return;
            }
            running++;
        }
        try {
            threads.execute(this::work);
        } catch (RejectedExecutionException e) {
            LOG.debug("The work of an AMQP client waits for a thread.", e);
            synchronized (this) {
                running--;
            }
        }
    }

    private void work() {
        for (Runnable task = next(); task != null; task = next()) {
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                LOG.error("The work of an AMQP client has failed unexpectedly.", e);
            }
        }
    }

    /** With null, the thread no longer counts as running. */
    @SuppressWarnings("WaitNotInLoop") // A thread that wakes early only ends early.
    private synchronized @Nullable Runnable next() {
        if (tasks.isEmpty()) {
            idle++;
            try {
                wait(LINGER_MILLIS);
            } catch (InterruptedException e) {
                LOG.debug("An idle worker was interrupted.", e);
            }
            idle--;
        }
        running -= tasks.isEmpty() ? 1 : 0;
        return tasks.poll();
    }
}
