package dev.parley.adapter.outbound;

import dev.parley.BrokerConnectionFactory;
import dev.parley.BrokerException;
import dev.parley.adapter.server.ServerNames;
import dev.parley.adapter.server.ServerTransactions;
import dev.parley.engine.security.Credentials;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.session.BrokerConnection;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ConnectionManager;
import jakarta.resource.spi.ManagedConnectionFactory;
import jakarta.resource.spi.security.PasswordCredential;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import javax.naming.NamingException;
import javax.security.auth.Subject;
import org.jspecify.annotations.Nullable;

/** The server's pool behind one connection factory. Thread-safe. */
public final class ServerPool implements Serializable {
    /** The JNDI name of the pool for dialogs that the archive defines. */
    public static final String DEFAULT_NAME = "java:/parley/ConnectionFactory";

    /** The name for a server that keeps {@code java:} to itself. */
    public static final String PLAIN_NAME = "parley/ConnectionFactory";

    private static final long serialVersionUID = 1L;

    private final ManagedConnectionFactory connections;
    private final ConnectionManager manager;

    /** Set once the server has given no credentials for this pool. That cannot change while the pool exists. */
    private transient volatile boolean withoutSignOn;

    public ServerPool(ManagedConnectionFactory connections, ConnectionManager manager) {
        this.connections = connections;
        this.manager = manager;
    }

    /** The factory that is bound to {@link #DEFAULT_NAME}, or else to that name without its scheme. */
    public static BrokerConnectionFactory defaultFactory() {
        try {
            return (BrokerConnectionFactory) ServerNames.lookUpFirst(List.of(DEFAULT_NAME, PLAIN_NAME));
        } catch (NamingException e) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "Parley's connection factory is not at " + DEFAULT_NAME
                            + ". Check that parley.rar has been deployed without errors. Outside WildFly, define a"
                            + " connection factory with the name " + PLAIN_NAME + ".",
                    e);
        }
    }

    /**
     * A connection for one session. Each statement joins the thread's JTA transaction if there is one, and throws if it
     * cannot.
     */
    public BrokerConnection connect(Broker broker, TransactionSynchronizationRegistry transactions) {
        return join(broker.connect(), transactions);
    }

    /** As {@link #connect}, from a connection that is not in use yet. */
    public BrokerConnection join(BrokerConnection plain, TransactionSynchronizationRegistry transactions) {
        return plain.joining(new Enlistment(this::allocate, this, transactions)::join);
    }

    /**
     * The credentials that the server has for this thread; null for none.
     *
     * <p>The server shows them only when it hands out a connection. That happens outside the transaction here, since on
     * a shared datasource a second enlisted resource would prevent the one-phase commit.
     */
    public @Nullable Credentials signOn() {
        if (withoutSignOn) {
            return null;
        }
        Subject subject;
        try (ConnectionHandle handle = ServerTransactions.outsideTransaction(this::allocate)) {
            subject = handle.subject();
        }
        withoutSignOn = subject == null;
        return subject == null ? null : credentialsOf(subject);
    }

    /** Payara gives a credential with no name and no password if the pool has none. That stands for nobody. */
    private @Nullable Credentials credentialsOf(Subject subject) {
        PasswordCredential own = subject.getPrivateCredentials(PasswordCredential.class).stream()
                .filter(given -> given.getManagedConnectionFactory() == null
                        || connections.equals(given.getManagedConnectionFactory()))
                .findFirst()
                .orElseThrow(() -> new BrokerException(
                        BrokerException.LOGIN_FAILED,
                        "The server signs this connection factory on with no password. Give its authentication"
                                + " context the name and the password of one of Parley's logins."));
        String name = Objects.toString(own.getUserName(), "");
        String password = new String(own.getPassword());
        return name.isEmpty() && password.isEmpty() ? null : new Credentials(name, password);
    }

    private ConnectionHandle allocate() {
        try {
            return (ConnectionHandle) manager.allocateConnection(connections, null);
        } catch (ResourceException e) {
            throw new BrokerException(
                    BrokerException.TRANSACTION_STATE,
                    "The server gave Parley no connection: its pool is exhausted or stopped, or the transaction"
                            + " cannot be joined. Roll back and try again. " + e.getMessage(),
                    e);
        }
    }
}
