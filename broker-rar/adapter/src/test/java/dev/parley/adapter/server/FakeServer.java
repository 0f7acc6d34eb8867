package dev.parley.adapter.server;

import jakarta.resource.spi.BootstrapContext;
import jakarta.resource.spi.work.Work;
import jakarta.resource.spi.work.WorkManager;
import jakarta.transaction.Transaction;
import jakarta.transaction.TransactionManager;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import javax.naming.Context;
import javax.naming.NameNotFoundException;
import javax.naming.spi.InitialContextFactory;

/** Makes this JVM look like some server until it is closed. A test that uses it must be isolated. */
public final class FakeServer implements AutoCloseable {
    private static final Map<String, Object> NAMES = new ConcurrentHashMap<>();

    /** JNDI makes one of these by its name. */
    public static final class Names implements InitialContextFactory {
        @Override
        public Context getInitialContext(Hashtable<?, ?> environment) {
            return fake(Context.class, (proxy, method, arguments) -> {
                Object found = NAMES.get(arguments[0]);
                if (found == null) {
                    throw new NameNotFoundException((String) arguments[0]);
                }
                return found;
            });
        }
    }

    private final List<String> properties = new ArrayList<>();

    public FakeServer bind(String name, Object value) {
        NAMES.put(name, value);
        return property(Context.INITIAL_CONTEXT_FACTORY, Names.class.getName());
    }

    public FakeServer property(String name, Object value) {
        properties.add(name);
        System.setProperty(name, value.toString());
        return this;
    }

    /** A manager that can only suspend and resume the one thread's transaction. */
    public static TransactionManager transactionManager(AtomicReference<Transaction> current) {
        return fake(
                TransactionManager.class,
                (proxy, method, arguments) ->
                        current.getAndSet(method.getName().equals("resume") ? (Transaction) arguments[0] : null));
    }

    public static Transaction transaction() {
        return fake(Transaction.class, (proxy, method, arguments) -> "a transaction");
    }

    /** Runs each task on a new thread. */
    public static <T extends WorkManager> T workManager(Class<T> type) {
        return fake(type, (proxy, method, arguments) -> {
            if (method.getName().equals("scheduleWork")) {
                new Thread((Work) arguments[0]).start();
            }
            return null;
        });
    }

    public static BootstrapContext bootstrap() {
        WorkManager threads = workManager(WorkManager.class);
        return fake(
                BootstrapContext.class,
                (proxy, method, arguments) -> method.getName().equals("getWorkManager") ? threads : null);
    }

    public static <T> T fake(Class<T> type, InvocationHandler calls) {
        return type.cast(Proxy.newProxyInstance(FakeServer.class.getClassLoader(), new Class<?>[] {type}, calls));
    }

    @Override
    public void close() {
        properties.forEach(System::clearProperty);
        NAMES.clear();
    }
}
