package dev.parley.postgres.cluster;

import dev.parley.postgres.connection.Database;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells the other nodes which services have new messages. Thread-safe.
 *
 * <p>It notifies after the commit, on a connection of its own: NOTIFY in a working transaction forbids PREPARE and
 * serialises commits. Under load, one notification stands for all commits of ten milliseconds.
 */
public final class Announcer {

    private static final Logger LOG = LoggerFactory.getLogger(Announcer.class);
    private static final long SPACING_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    /** Keeps the payload under PostgreSQL's 8000 bytes. */
    private static final int MOST_SERVICES = 500;

    private final Database database;
    private final NotificationChannel channel;
    private final Executor threads;
    private Set<Integer> pending = new HashSet<>();
    private boolean running;

    public Announcer(Database database, NotificationChannel channel, Executor threads) {
        this.database = database;
        this.channel = channel;
        this.threads = threads;
    }

    public void announce(Set<Integer> services) {
        synchronized (this) {
            pending.addAll(services);
            if (running || pending.isEmpty()) {
                return;
            }
            running = true;
        }
        try {
            threads.execute(this::drain);
        } catch (RuntimeException | OutOfMemoryError e) {
            // This runs on the thread of a sender whose commit has succeeded, so it must not throw.
            giveUp(e);
        }
    }

    private void drain() {
        try {
            for (List<Integer> services = take(); !services.isEmpty(); services = take()) {
                for (int from = 0; from < services.size(); from += MOST_SERVICES) {
                    String payload =
                            channel.payload(services.subList(from, Math.min(services.size(), from + MOST_SERVICES)));
                    database.task(sql -> sql.list(row -> true, "SELECT pg_notify(?, ?)", channel.name(), payload));
                }
                LockSupport.parkNanos(SPACING_NANOS);
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            giveUp(e);
        }
    }

    private synchronized List<Integer> take() {
        List<Integer> services = List.copyOf(pending);
        pending = new HashSet<>();
        running = !services.isEmpty();
        return services;
    }

    private synchronized void giveUp(Throwable cause) {
        pending.clear();
        running = false;
        LOG.debug("Other nodes will find the new messages by polling.", cause);
    }
}
