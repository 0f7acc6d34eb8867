package dev.parley.adapter.wildfly;

import java.lang.reflect.Constructor;
import javax.transaction.xa.XAResource;

/**
 * Gives a listener's XA resource the JNDI name of a pool, as the server does for that pool's own resources.
 *
 * <p>If the server dies just after a branch has committed, recovery finds the branch in its log and in no resource.
 * Narayana closes the log entry once it has asked the resource of that name. An entry with no name stays in doubt for
 * ever. WildFly's recovery knows only the pools by name, so the name has to be a pool's.
 */
public final class ResourceNames {

    /**
     * The wrapper that WildFly's pools use. Its interface is hidden from deployments. A dynamic proxy cannot replace it:
     * a proxy is serializable, so Narayana would try to write it to its log, and every prepare would fail.
     */
    private static final String WRAPPER = "org.jboss.jca.core.tx.jbossts.XAResourceWrapperImpl";

    private ResourceNames() {}

    /** In a server without the wrapper, which {@link ServerCheck} has reported, the resource stays as it is. */
    public static XAResource named(XAResource resource, String pool, String product, String version) {
        try {
            // The two flags ask for no padding of Xids, and no fixed answer to isSameRM.
            return wrapper().newInstance(resource, false, null, product, version, pool);
        } catch (ClassNotFoundException | NoSuchMethodException otherVersion) {
            return resource;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("The server's " + WRAPPER + " cannot name Parley's XA resource.", e);
        }
    }

    static Constructor<? extends XAResource> wrapper() throws ClassNotFoundException, NoSuchMethodException {
        return Class.forName(WRAPPER)
                .asSubclass(XAResource.class)
                .getConstructor(
                        XAResource.class, boolean.class, Boolean.class, String.class, String.class, String.class);
    }
}
