package dev.parley.adapter;

import static java.util.Objects.requireNonNull;

import dev.parley.runtime.xa.BrokerConnection;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/**
 * Gives a listener's XA resource its broker's name, as the server does for pooled ones.
 *
 * <p>If the server dies just after a branch has committed, recovery finds it in its log and in no resource. Narayana
 * closes the entry once the resource of that name has been asked. With no name, it stays in doubt for ever.
 */
final class ResourceNames {

    /** WildFly keeps this interface from deployments, so it is taken from the transaction manager's class loader. */
    private final @Nullable Class<?> named;

    ResourceNames(TransactionSynchronizationRegistry transactions) {
        named = find("org.jboss.tm.XAResourceWrapper", transactions.getClass().getClassLoader());
    }

    XAResource resourceOf(BrokerConnection connection) {
        return named == null
                ? connection.xaResource()
                : (XAResource) Proxy.newProxyInstance(
                        named.getClassLoader(),
                        new Class<?>[] {named},
                        (proxy, method, arguments) -> answer(connection, proxy, method, arguments));
    }

    @SuppressWarnings("ReferenceEquality") // A resource is equal to itself only.
    private static @Nullable Object answer(BrokerConnection connection, Object proxy, Method method, Object[] arguments)
            throws Throwable {
        try {
            return switch (method.getName()) {
                // Never looked up. It holds the broker's id, so that another store cannot answer for this one.
                case "getJndiName" -> "parley:" + connection.engine().brokerId();
                case "getProductName" -> new ProductMetaData().getEISProductName();
                case "getProductVersion" -> new ProductMetaData().getEISProductVersion();
                case "getResource" -> connection.xaResource();
                case "equals" -> proxy == arguments[0];
                default -> method.invoke(connection.xaResource(), arguments);
            };
        } catch (InvocationTargetException e) {
            throw requireNonNull(e.getCause());
        }
    }

    private static @Nullable Class<?> find(String name, ClassLoader loader) {
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException otherTransactionManager) {
            return null;
        }
    }
}
