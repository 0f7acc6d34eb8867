package dev.parley.adapter;

import dev.parley.runtime.xa.BrokerConnection;
import java.lang.reflect.Constructor;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/**
 * Gives a listener's XA resource its broker's name, as the server does for pooled ones.
 *
 * <p>If the server dies just after a branch has committed, recovery finds it in its log and in no resource. Narayana
 * closes the entry once the resource of that name has been asked. With no name, it stays in doubt for ever.
 */
final class ResourceNames {

    /**
     * The wrapper of WildFly's own pools. Its interface is hidden from deployments, and a dynamic proxy will not do: that
     * is serializable, so Narayana would try to write it to its log, and fail every prepare.
     */
    private static final @Nullable Constructor<? extends XAResource> WRAPPER =
            find("org.jboss.jca.core.tx.jbossts.XAResourceWrapperImpl");

    private ResourceNames() {}

    static XAResource resourceOf(BrokerConnection connection) {
        if (WRAPPER == null) {
            return connection.xaResource();
        }
        ProductMetaData product = new ProductMetaData();
        // Never looked up. It holds the broker's id, so that another store cannot answer for this one.
        String name = "parley:" + connection.engine().brokerId();
        try {
            // No padding of Xids, and no fixed answer to isSameRM.
            return WRAPPER.newInstance(
                    connection.xaResource(),
                    false,
                    null,
                    product.getEISProductName(),
                    product.getEISProductVersion(),
                    name);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("The server's " + WRAPPER + " cannot name Parley's XA resource.", e);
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
