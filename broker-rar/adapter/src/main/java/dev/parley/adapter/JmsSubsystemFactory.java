package dev.parley.adapter;

import dev.parley.BrokerException;
import dev.parley.adapter.broker.SubsystemSettings;
import dev.parley.jms.client.ConnectionConfig;
import dev.parley.jms.provider.AbstractXAConnectionFactory;
import dev.parley.jms.support.JmsOptions;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/**
 * A JMS connection factory that WildFly's subsystem binds. It looks the archive's own factory up for each connection, so
 * it can be made before the adapter has started, and still works after it has been serialized. Thread-safe.
 */
public final class JmsSubsystemFactory extends AbstractXAConnectionFactory implements Serializable {

    private static final long serialVersionUID = 1L;
    public static final String POOL = "java:/parley/JmsConnectionFactory";

    private final HashMap<String, String> own;
    private final boolean transactional;
    private transient volatile @Nullable JmsOptions options;

    /** Throws a {@link BrokerException} if an option is unknown or wrong. */
    public JmsSubsystemFactory(Map<String, String> own, boolean transactional) {
        this.own = new HashMap<>(own);
        this.transactional = transactional;
        // The result is not kept, as the subsystem may give its own options later.
        JmsOptions.resolve(own);
    }

    @Override
    public ConnectionConfig config() {
        return transactional ? pooled().joiningJta(options()) : pooled().ignoringJta(options());
    }

    JmsOptions options() {
        JmsOptions known = options;
        if (known == null) {
            known = JmsOptions.resolve(SubsystemSettings.forJms(own));
            options = known;
        }
        return known;
    }

    @SuppressWarnings("BanJNDI") // A fixed name, local to the server.
    private static JmsConnectionFactory pooled() {
        try {
            return InitialContext.doLookup(POOL);
        } catch (NamingException e) {
            throw new BrokerException(
                    BrokerException.CLOSED,
                    "Parley is not running, as nothing is bound to " + POOL
                            + ". See the server's log for why it has not started.",
                    e);
        }
    }
}
