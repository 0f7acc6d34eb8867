package dev.parley.adapter.wildfly;

import dev.parley.BrokerException;
import dev.parley.engine.provider.NodeIdentity;
import dev.parley.engine.trace.Tracing;
import dev.parley.runtime.broker.Host;
import dev.parley.runtime.shared.ContainerServices;
import jakarta.transaction.InvalidTransactionException;
import jakarta.transaction.SystemException;
import jakarta.transaction.Transaction;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/** Gives a broker the server's threads, transaction manager and identity. */
public record WildFlyHost(Executor threads, TransactionSynchronizationRegistry transactions, Optional<Tracing> tracing)
        implements Host {

    /** Null in a server other than WildFly. */
    public static @Nullable Path dataDirectory() {
        String data = System.getProperty("jboss.server.data.dir");
        return data == null ? null : Path.of(data);
    }

    /** The archive sees the subsystem's own classes only if its CDI container is going to get an OpenTelemetry. */
    public static boolean hasOpenTelemetry() {
        try {
            Class.forName(
                    "org.wildfly.extension.opentelemetry.api.OpenTelemetryCdiExtension",
                    false,
                    WildFlyHost.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException noSubsystem) {
            return false;
        }
    }

    @SuppressWarnings("BanJNDI") // A fixed name, local to the server.
    public static TransactionManager transactionManager(String neededFor) {
        try {
            return InitialContext.doLookup("java:/TransactionManager");
        } catch (NamingException e) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    neededFor + " needs java:/TransactionManager, which this server lacks. Remove it.",
                    e);
        }
    }

    /**
     * Does the work with the thread's transaction suspended. A server without {@code java:/TransactionManager} suspends
     * nothing.
     */
    public static <T> T outsideTransaction(Supplier<T> work) {
        TransactionManager manager;
        try {
            manager = transactionManager("Suspending");
        } catch (BrokerException otherServer) {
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

    @Override
    public @Nullable NodeIdentity node() {
        Path data = dataDirectory();
        return data == null ? null : new NodeIdentity(nodeId(), installation(data.resolve("parley.installation")));
    }

    @Override
    @SuppressWarnings("BanJNDI") // The name is the administrator's, and must be local to the server.
    public ContainerServices container() {
        try {
            return new ContainerServices(
                    transactionManager("The setting 'datasource'"),
                    transactions,
                    InitialContext::doLookup,
                    new NarayanaResources());
        } catch (ReflectiveOperationException e) {
            throw NarayanaResources.hidden(e);
        }
    }

    static String narayanaNodeId() throws ReflectiveOperationException {
        return String.valueOf(ServerModules.narayana("arjuna.coordinator.TxControl")
                .getMethod("getXANodeName")
                .invoke(null));
    }

    /** Narayana is asked first, since the server's configuration need not take the id from the usual property. */
    private static String nodeId() {
        try {
            return narayanaNodeId();
        } catch (ReflectiveOperationException otherTransactionManager) {
            return System.getProperty("jboss.tx.node.id", "1");
        }
    }

    /**
     * A random id for this installation. It is kept beside the transaction log, so that a copy of the log has the same
     * id.
     */
    private static String installation(Path file) {
        try {
            if (!Files.exists(file) || Files.size(file) == 0) {
                Files.writeString(file, UUID.randomUUID() + "\n", StandardOpenOption.CREATE, StandardOpenOption.SYNC);
            }
            return Files.readString(file).strip();
        } catch (IOException e) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "Parley cannot keep this server's identity in " + file + ": " + e + ". Make it writable.",
                    e);
        }
    }
}
