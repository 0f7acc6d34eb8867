package dev.parley.testing.broker;

import static org.assertj.core.api.Assertions.assertThatCode;

import com.arjuna.ats.arjuna.common.ObjectStoreEnvironmentBean;
import com.arjuna.ats.arjuna.common.arjPropertyManager;
import com.arjuna.ats.arjuna.common.recoveryPropertyManager;
import com.arjuna.ats.internal.jta.transaction.arjunacore.TransactionSynchronizationRegistryImple;
import com.arjuna.ats.jta.common.jtaPropertyManager;
import com.arjuna.common.internal.util.propertyservice.BeanPopulator;
import dev.parley.Delivery;
import dev.parley.DialogListener;
import dev.parley.engine.provider.NodeIdentity;
import dev.parley.runtime.activation.ListenerEndpoint;
import dev.parley.runtime.broker.Host;
import dev.parley.runtime.shared.ContainerServices;
import dev.parley.runtime.shared.EnlistedResources;
import dev.parley.testing.PostgresServer;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.api.exceptionsorter.PostgreSQLExceptionSorter;
import io.agroal.api.security.NamePrincipal;
import io.agroal.api.transaction.TransactionIntegration;
import io.agroal.narayana.NarayanaTransactionIntegration;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Executor;
import javax.sql.DataSource;
import org.jboss.tm.LastResource;
import org.postgresql.Driver;
import org.postgresql.xa.PGXADataSource;

/** The JVM's one transaction manager, and pools that enlist with it. It opens no socket. */
public final class Narayana {

    public static final TransactionManager MANAGER = start();
    public static final TransactionSynchronizationRegistry REGISTRY = new TransactionSynchronizationRegistryImple();

    public enum Enlisting {
        XA,
        PLAIN,
        NEVER
    }

    private Narayana() {}

    public static AgroalDataSource pool(String url, Enlisting enlisting) {
        try {
            return AgroalDataSource.from(new AgroalDataSourceConfigurationSupplier()
                    .connectionPoolConfiguration(pool -> pool.maxSize(30)
                            .acquisitionTimeout(Duration.ofSeconds(5))
                            .exceptionSorter(new PostgreSQLExceptionSorter())
                            .transactionIntegration(
                                    enlisting == Enlisting.NEVER
                                            ? TransactionIntegration.none()
                                            : new NarayanaTransactionIntegration(MANAGER, REGISTRY))
                            .connectionFactoryConfiguration(factory -> factory.jdbcUrl(url)
                                    .connectionProviderClass(
                                            enlisting == Enlisting.XA ? PGXADataSource.class : Driver.class)
                                    .principal(new NamePrincipal(PostgresServer.USER)))));
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public static Host host(Executor threads, DataSource datasource, NodeIdentity node) {
        return new Host() {
            @Override
            public Executor threads() {
                return threads;
            }

            @Override
            public NodeIdentity node() {
                return node;
            }

            @Override
            public ContainerServices container() {
                return new ContainerServices(MANAGER, REGISTRY, name -> datasource, new EnlistedResources() {
                    @Override
                    public Collection<?> of(jakarta.transaction.Transaction transaction) {
                        return ((com.arjuna.ats.jta.transaction.Transaction) transaction)
                                .getResources()
                                .keySet();
                    }

                    @Override
                    public boolean isOnePhase(Object resource) {
                        return resource instanceof LastResource;
                    }
                });
            }
        };
    }

    /** Wraps each delivery in a JTA transaction, as a container does for a bean on the shared datasource. */
    public static ListenerEndpoint transacted(DialogListener listener) {
        return new ListenerEndpoint() {
            @Override
            public boolean isTransacted() {
                return true;
            }

            @Override
            public void before() throws Exception {
                MANAGER.begin();
            }

            @Override
            public void onDelivery(Delivery delivery) {
                listener.onDelivery(delivery);
            }

            @Override
            public void after(boolean failed) throws Exception {
                if (failed) {
                    MANAGER.rollback();
                } else {
                    MANAGER.commit();
                }
            }
        };
    }

    private static TransactionManager start() {
        String log = Path.of("target", "narayana", UUID.randomUUID().toString()).toString();
        BeanPopulator.getDefaultInstance(ObjectStoreEnvironmentBean.class).setObjectStoreDir(log);
        for (String name : List.of("communicationStore", "stateStore")) {
            BeanPopulator.getNamedInstance(ObjectStoreEnvironmentBean.class, name)
                    .setObjectStoreDir(log);
        }
        assertThatCode(() -> arjPropertyManager.getCoreEnvironmentBean().setNodeIdentifier("test"))
                .doesNotThrowAnyException();
        arjPropertyManager
                .getCoreEnvironmentBean()
                .setProcessImplementationClassName("com.arjuna.ats.internal.arjuna.utils.UuidProcessId");
        arjPropertyManager.getCoordinatorEnvironmentBean().setTransactionStatusManagerEnable(false);
        jtaPropertyManager.getJTAEnvironmentBean().setXaRecoveryNodes(List.of("test"));
        // WildFly marks one-phase resources with this interface, and so does Agroal.
        jtaPropertyManager
                .getJTAEnvironmentBean()
                .setLastResourceOptimisationInterfaceClassName("org.jboss.tm.LastResource");
        recoveryPropertyManager.getRecoveryEnvironmentBean().setRecoveryBackoffPeriod(1);
        recoveryPropertyManager.getRecoveryEnvironmentBean().setRecoveryListener(false);
        return com.arjuna.ats.jta.TransactionManager.transactionManager();
    }
}
