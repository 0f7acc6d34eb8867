package dev.parley.adapter.server;

import dev.parley.BrokerException;
import dev.parley.runtime.shared.ContainerServices;
import jakarta.enterprise.inject.spi.CDI;
import jakarta.transaction.InvalidTransactionException;
import jakarta.transaction.SystemException;
import jakarta.transaction.Transaction;
import jakarta.transaction.TransactionManager;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/** Finds the server's transaction manager, for which Jakarta EE has no standard name. */
public final class ServerTransactions {

    /** The names in WildFly, in Payara, and in Open Liberty and TomEE. */
    private static final List<String> NAMES =
            List.of("java:/TransactionManager", "java:appserver/TransactionManager", "java:comp/TransactionManager");

    private ServerTransactions() {}

    /**
     * The manager, for a feature that cannot do without it.
     *
     * @throws BrokerException if the server shows none
     */
    public static TransactionManager manager(String neededFor) {
        return find().orElseThrow(() -> new BrokerException(
                BrokerException.CONFIGURATION,
                "%s needs the server's transaction manager, which is neither a CDI bean nor at any of %s. Remove it, or use a server that Parley is tested on."
                        .formatted(neededFor, NAMES)));
    }

    /** Does the work with the thread's transaction suspended. A server that shows no manager suspends nothing. */
    public static <T extends @Nullable Object> T outsideTransaction(Supplier<T> work) {
        TransactionManager manager = find().orElse(null);
        if (manager == null) {
            return work.get();
        }
        try {
            Transaction own = manager.suspend();
            try {
                return work.get();
            } finally {
                if (own != null) {
                    manager.resume(own);
                }
            }
        } catch (SystemException | InvalidTransactionException e) {
            throw ContainerServices.failed(e);
        }
    }

    private static Optional<TransactionManager> find() {
        try {
            return Optional.of((TransactionManager) ServerNames.lookUpFirst(NAMES));
        } catch (NamingException unbound) {
            return findBean();
        }
    }

    /** Quarkus has no JNDI. */
    private static Optional<TransactionManager> findBean() {
        try {
            return CDI.current().select(TransactionManager.class).stream().findFirst();
        } catch (IllegalStateException | NoClassDefFoundError noContainer) {
            return Optional.empty();
        }
    }
}
