package dev.parley.postgres.cluster;

import dev.parley.postgres.connection.Connections;
import dev.parley.postgres.connection.Database;
import dev.parley.postgres.connection.DriverExtension;
import dev.parley.postgres.connection.Faults;
import dev.parley.postgres.connection.Sql;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Listens for the other nodes' announcements until it is stopped. Without it, polling finds the same messages later.
 *
 * <p>It has a connection even when the pool is full, so it also keeps the heartbeat going when the sweeper cannot.
 */
public final class AnnouncementListener implements Runnable {

    private static final Logger LOG = LoggerFactory.getLogger(AnnouncementListener.class);
    private static final int WAIT_MILLIS = 100;
    private static final long RETRY_SECONDS = 2;

    /**
     * The connection is returned this often, so that its pool can check it and replace one that has failed silently.
     */
    private static final long CONNECTION_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final Database database;
    private final NotificationChannel channel;
    private final IntConsumer arrivals;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final ReentrantLock running = new ReentrantLock();
    private boolean reported;
    private volatile boolean listening;

    public AnnouncementListener(Database database, NotificationChannel channel, IntConsumer arrivals) {
        this.database = database;
        this.channel = channel;
        this.arrivals = arrivals;
    }

    @Override
    public void run() {
        running.lock();
        try {
            while (isWanted()) {
                try {
                    if (!listenOnOneConnection() && stopped.await(RETRY_SECONDS, TimeUnit.SECONDS)) {
                        return;
                    }
                } catch (OutOfMemoryError e) {
                    // Sleeping needs no heap.
                    Thread.sleep(WAIT_MILLIS);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            running.unlock();
        }
    }

    public boolean isListening() {
        return listening;
    }

    public void stop() {
        stopped.countDown();
        try {
            if (running.tryLock(RETRY_SECONDS, TimeUnit.SECONDS)) {
                running.unlock();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean listenOnOneConnection() {
        try {
            return database.tryTask(sql -> {
                // Behind a pooler, LISTEN would stay in a session that other clients get.
                Optional<DriverExtension> driver =
                        sql.isPooled() ? Optional.empty() : DriverExtension.of(sql.connection());
                if (driver.isPresent()) {
                    listen(sql, driver.get());
                } else {
                    reportPolling(
                            sql.isPooled() ? "the connection leads to a pooler" : "the driver is not PostgreSQL's");
                    hold(sql, this::pause);
                }
                return true;
            });
        } catch (SQLException | RuntimeException e) {
            if (!(e instanceof SQLException failure && Faults.isOutage(failure))) {
                reportPolling(e.toString());
            }
            return false;
        }
    }

    private void listen(Sql sql, DriverExtension driver) throws SQLException {
        sql.execute("LISTEN " + channel.name());
        listening = true;
        try {
            hold(sql, () -> driver.notifications(WAIT_MILLIS));
        } catch (OutOfMemoryError e) {
            // The driver may have read half of a notification.
            sql.connection().abort(Runnable::run);
            throw e;
        } finally {
            listening = false;
            // If the connection has died, this statement's failure also tells the pool.
            sql.execute("UNLISTEN " + channel.name());
        }
    }

    private void hold(Sql sql, Connections.Call<List<String>> notifications) throws SQLException {
        long end = System.nanoTime() + CONNECTION_NANOS;
        try {
            while (isWanted() && end - System.nanoTime() > 0) {
                notifications
                        .make()
                        .forEach(payload -> channel.servicesIn(payload).forEach(arrivals::accept));
                if (database.heartbeat().isOverdue()) {
                    database.heartbeat().beat(sql);
                    database.faults().contact().confirm();
                }
            }
        } catch (SQLException e) {
            database.faults().notice(e);
            throw e;
        }
    }

    private List<String> pause() {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(WAIT_MILLIS));
        return List.of();
    }

    private boolean isWanted() {
        return stopped.getCount() > 0 && !Thread.currentThread().isInterrupted();
    }

    private void reportPolling(String reason) {
        if (!reported && isWanted()) {
            reported = true;
            LOG.info("LISTEN is not available, so Parley finds other nodes' messages by polling: {}", reason);
        }
    }
}
