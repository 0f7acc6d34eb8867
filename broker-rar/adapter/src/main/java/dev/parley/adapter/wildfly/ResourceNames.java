package dev.parley.adapter.wildfly;

import dev.parley.BrokerException;
import dev.parley.adapter.ParleyConnectionFactory;
import dev.parley.adapter.outbound.ProductMetaData;
import dev.parley.runtime.session.BrokerConnection;
import java.lang.reflect.Constructor;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/**
 * Gives a listener's XA resource the name of the pool that ships, as the server does for that pool's own.
 *
 * <p>If the server dies just after a branch has committed, recovery finds it in its log and in no resource. Narayana
 * closes the entry once the resource of that name has been asked. With no name, it stays in doubt for ever.
 * WildFly asks listeners' resources namelessly, so the name has to be a pool's.
 */
public final class ResourceNames {

    private static final String POOL = "java:/parley/ConnectionFactory";

    /**
     * The wrapper of WildFly's own pools. Its interface is hidden from deployments, and a dynamic proxy will not do: that
     * is serializable, so Narayana would try to write it to its log, and fail every prepare.
     */
    private static final @Nullable Constructor<? extends XAResource> WRAPPER =
            find("org.jboss.jca.core.tx.jbossts.XAResourceWrapperImpl");

    private ResourceNames() {}

    /** @param named what {@link #sharesStoreWithPool} has answered */
    public static XAResource resourceOf(BrokerConnection connection, boolean named) {
        if (WRAPPER == null || !named) {
            return connection.xaResource();
        }
        ProductMetaData product = new ProductMetaData();
        try {
            // No padding of Xids, and no fixed answer to isSameRM.
            return WRAPPER.newInstance(
                    connection.xaResource(),
                    false,
                    null,
                    product.getEISProductName(),
                    product.getEISProductVersion(),
                    POOL);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("The server's " + WRAPPER + " cannot name Parley's XA resource.", e);
        }
    }

    /** A pool on another store would answer that it has no such branch, and a prepared one would pass for committed. */
    @SuppressWarnings("BanJNDI") // A fixed name, local to the server.
    public static boolean sharesStoreWithPool(BrokerConnection connection) {
        try {
            Object bound = InitialContext.doLookup(POOL);
            return bound instanceof ParleyConnectionFactory pool
                    && pool.broker().id().equals(connection.engine().brokerId());
        } catch (NamingException | BrokerException noPool) {
            return false;
        }
    }

    private static @Nullable Constructor<? extends XAResource> find(String wrapper) {
        try {
            return Class.forName(wrapper)
                    .asSubclass(XAResource.class)
                    .getConstructor(
                            XAResource.class, boolean.class, Boolean.class, String.class, String.class, String.class);
        } catch (ClassNotFoundException | NoSuchMethodException otherServer) {
            return null;
        }
    }
}
