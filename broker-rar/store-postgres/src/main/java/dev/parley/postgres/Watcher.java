package dev.parley.postgres;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens for the other nodes' announcements until it is stopped. Without it, polling finds the same messages later. */
final class Watcher implements Runnable {

    private static final Logger LOG = LoggerFactory.getLogger(Watcher.class);
    private static final int WAIT_MILLIS = 100;
    private static final long RETRY_SECONDS = 2;

    /** The connection is given back this often, so that its pool can check it and a silent failure heals. */
    private static final long LEASE_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final Database database;
    private final Channel channel;
    private final IntConsumer arrivals;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final ReentrantLock running = new ReentrantLock();
    private boolean reported;

    Watcher(Database database, Channel channel, IntConsumer arrivals) {
        this.database = database;
        this.channel = channel;
        this.arrivals = arrivals;
    }

    @Override
    public void run() {
        running.lock();
        try {
            while (stopped.getCount() > 0) {
                if (!lease() && stopped.await(RETRY_SECONDS, TimeUnit.SECONDS)) {
                    return;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            running.unlock();
        }
    }

    void stop() {
        stopped.countDown();
        try {
            if (running.tryLock(RETRY_SECONDS, TimeUnit.SECONDS)) {
                running.unlock();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean lease() {
        try {
            return database.tryTask(sql -> {
                sql.execute("LISTEN " + channel.name());
                try {
                    relay(sql.connection());
                } catch (SQLException e) {
                    database.faults().notice(e);
                    throw e;
                } finally {
                    // Also how the pool learns that the connection has died.
                    sql.execute("UNLISTEN " + channel.name());
                }
                return true;
            });
        } catch (SQLException | RuntimeException e) {
            boolean outage = e instanceof SQLException failure && Faults.isOutage(failure);
            if (!outage && !reported && stopped.getCount() > 0) {
                reported = true;
                LOG.info("LISTEN is not available, so Parley finds other nodes' messages by polling: {}", e.toString());
            }
            return false;
        }
    }

    // By reflection, as the driver may be the application's copy or our relocated one. Its array class shows which.
    private void relay(Connection connection) throws SQLException {
        Class<?> array = connection.createArrayOf("int4", new Integer[0]).getClass();
        String driverPackage = array.getPackageName().replaceFirst("\\.jdbc$", "");
        try {
            Class<?> extension = Class.forName(driverPackage + ".PGConnection", false, array.getClassLoader());
            Method await = extension.getMethod("getNotifications", int.class);
            Method payload = await.getReturnType().getComponentType().getMethod("getParameter");
            Object driver = connection.unwrap(extension);
            long end = System.nanoTime() + LEASE_NANOS;
            while (stopped.getCount() > 0 && end - System.nanoTime() > 0) {
                Object[] notifications = (Object[]) await.invoke(driver, WAIT_MILLIS);
                for (Object notification : notifications == null ? new Object[0] : notifications) {
                    channel.servicesIn((String) payload.invoke(notification)).forEach(arrivals::accept);
                }
            }
        } catch (ReflectiveOperationException e) {
            throw e.getCause() instanceof SQLException cause ? cause : new SQLException(e);
        }
    }
}
