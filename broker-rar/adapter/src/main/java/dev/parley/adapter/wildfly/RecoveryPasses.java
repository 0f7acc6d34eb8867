package dev.parley.adapter.wildfly;

import dev.parley.runtime.broker.BackgroundTask;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks Narayana, WildFly's transaction manager, for a series of its ordinary recovery passes. Narayana still decides
 * each outcome, and how long it waits before it touches a branch. An instance runs once.
 */
final class RecoveryPasses {
    private static final Logger LOG = LoggerFactory.getLogger(RecoveryPasses.class);

    /**
     * How long the series lasts. One pass is not enough: datasources may deploy late, and H2 rolls back only one branch
     * in each pass.
     */
    private static final Duration SPAN = Duration.ofMinutes(2);

    private static final int PASSES_FOR_A_BRANCH = 3;

    /** The pause between passes, in which a deployment that waits for recovery to be idle can go on. */
    private static final long PAUSE_MILLIS = 500;

    /** The first pass waits for the adapter's pools, which register for recovery just after its start. */
    private static final long FIRST_PAUSE_MILLIS = 2_000;

    private final BackgroundTask task = new BackgroundTask("requests for recovery", this::step);
    private final AtomicInteger completed = new AtomicInteger();
    private boolean started;
    private int requested;

    /** When the series ends. It is set after the first pass, which blocks for as long as the server is suspended. */
    private long endNanos;

    void start(Executor threads) {
        threads.execute(task);
    }

    void stop() {
        task.stop();
    }

    boolean hasCompletedEnough() {
        return completed.get() >= PASSES_FOR_A_BRANCH;
    }

    static void probe() throws ReflectiveOperationException {
        configuredDelaySeconds();
        managerMethod();
        scanMethod();
    }

    private long step() {
        try {
            if (!started) {
                started = true;
                return Math.max(FIRST_PAUSE_MILLIS, configuredDelaySeconds() * 1000L);
            }
            if (completed.get() == requested) {
                continueSeries();
            }
        } catch (ReflectiveOperationException e) {
            LOG.warn("Parley cannot ask this server to recover, so that waits for the server's own schedule.", e);
            stop();
        }
        return PAUSE_MILLIS;
    }

    private void continueSeries() throws ReflectiveOperationException {
        if (requested == 0) {
            LOG.info("Parley may have been stopped in mid-transaction, and asks the server to recover now.");
        } else if (requested == 1) {
            endNanos = System.nanoTime() + SPAN.toNanos();
        } else if (System.nanoTime() - endNanos > 0) {
            stop();
            return;
        }
        requested++;
        requestPass();
    }

    /** The delay that the administrator has set for the first recovery pass. Parley asks for none before it. */
    private static int configuredDelaySeconds() throws ReflectiveOperationException {
        Object settings = narayana("common.recoveryPropertyManager")
                .getMethod("getRecoveryEnvironmentBean")
                .invoke(null);
        return (Integer) settings.getClass()
                .getMethod("getPeriodicRecoveryInitilizationOffset")
                .invoke(settings);
    }

    /**
     * Starts a pass on Narayana's own thread, and counts it when it ends. A blocking call could not be interrupted at
     * shutdown.
     */
    private void requestPass() throws ReflectiveOperationException {
        Method scan = scanMethod();
        Class<?> callback = scan.getParameterTypes()[0];
        Object counter = Proxy.newProxyInstance(
                callback.getClassLoader(),
                new Class<?>[] {callback},
                (proxy, method, arguments) -> method.getDeclaringClass() == Object.class
                        ? method.invoke(completed, arguments)
                        : completed.incrementAndGet());
        scan.invoke(managerMethod().invoke(null), counter);
    }

    private static Method managerMethod() throws ReflectiveOperationException {
        return narayana("recovery.RecoveryManager").getMethod("manager");
    }

    private static Method scanMethod() throws ReflectiveOperationException {
        return narayana("recovery.RecoveryManager").getMethod("scan", narayana("recovery.RecoveryScan"));
    }

    private static Class<?> narayana(String name) throws ReflectiveOperationException {
        return ServerModules.narayana("arjuna." + name);
    }
}
